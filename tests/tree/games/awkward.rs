//! Scenes that are hard on a tree in one way each.

use super::{Change, Game, Games, center, cube_at, each, game, room_for, translated, within};

impl Games {
    pub fn awkward(&mut self) -> Vec<Game> {
        vec![
            self.busy_spots(),
            self.swirl(),
            self.collapse(),
            self.crossing(),
            self.ships(),
            self.flock(),
            self.flat(),
            self.far_away(),
            self.giants(),
            self.pulsing(),
            self.growing(),
            self.draining(),
            self.teleporting(),
            self.hourglass(),
        ]
    }

    /// Five crowds of different sizes, in a level.
    fn busy_spots(&mut self) -> Game {
        let count = self.scaled(5000);
        let space = room_for(count / 5);
        let spot = |body: usize| {
            [
                300.0 * libm::sqrtf((body % 25) as f32).floor() - 600.0,
                0.0,
                0.0,
            ]
        };
        let crowd = self.scatter(count, space, 0.5).into_iter().enumerate();
        let crowd = crowd
            .map(|(body, bounds)| translated(&bounds, spot(body)))
            .collect();
        let mut bounce = self.bounce(count, space, 0.3);
        let rule = each(count, move |_, body, bounds| {
            let local = translated(&bounds, spot(body).map(|at| -at));
            Some(translated(&bounce(body, local), spot(body)))
        });
        game("busy spots", 200, [crowd, self.level(0.0)].concat(), rule)
    }

    /// A disc whose inside turns faster than its rim.
    fn swirl(&mut self) -> Game {
        let count = self.scaled(10_000);
        let disc = self.scatter(count, [200.0, 4.0, 200.0], 0.5);
        let disc = disc
            .iter()
            .map(|bounds| translated(bounds, [-100.0, 0.0, -100.0]))
            .collect();
        let rule = each(count, |_, _, bounds| {
            let [x, y, z] = center(&bounds);
            let (sin, cos) = libm::sincosf(1.0 / (5.0 + libm::hypotf(x, z)));
            Some(cube_at([x * cos - z * sin, y, x * sin + z * cos], 0.5))
        });
        game("swirl", 200, [disc, self.level(-20.0)].concat(), rule)
    }

    /// A tall cloud falls into a low pile. No group of neighbours spreads, yet all come to overlap.
    fn collapse(&mut self) -> Game {
        let count = self.scaled(20_000);
        let rule = each(count, |_, body, bounds| {
            let floor = (body % 16) as f32 / 4.0;
            (bounds.min[1] > floor).then(|| translated(&bounds, [0.0, -1.0, 0.0]))
        });
        game(
            "collapse",
            200,
            self.scatter(count, [60.0, 200.0, 60.0], 0.3),
            rule,
        )
    }

    /// Two crowds walk through each other, each in step.
    fn crossing(&mut self) -> Game {
        let count = self.scaled(10_000);
        let way = |body: usize, by: f32| [if body.is_multiple_of(2) { by } else { -by }, 0.0, 0.0];
        let crowd = self
            .scatter(count, [50.0, 2.0, 100.0], 0.3)
            .into_iter()
            .enumerate();
        let crowd = crowd
            .map(|(body, bounds)| translated(&bounds, way(body, -30.0)))
            .collect();
        game(
            "crossing",
            200,
            crowd,
            each(count, move |_, body, bounds| {
                Some(translated(&bounds, way(body, 0.3)))
            }),
        )
    }

    /// Rigid groups of fifty fly among each other.
    fn ships(&mut self) -> Game {
        let count = self.scaled(5000);
        let ships: Vec<_> = (0..=count / 50)
            .map(|_| [(0.0, 100.0), (-0.5, 0.5)].map(|(low, high)| self.random.point(low, high)))
            .collect();
        let parts = self
            .scatter(count, [8.0, 2.0, 3.0], 0.4)
            .into_iter()
            .enumerate();
        let parts = parts
            .map(|(body, bounds)| translated(&bounds, ships[body / 50][0]))
            .collect();
        let rule = each(count, move |_, body, bounds| {
            Some(translated(&bounds, ships[body / 50][1]))
        });
        game("ships", 200, [parts, self.level(-200.0)].concat(), rule)
    }

    /// A dense crowd crosses a level at several times its own spacing a frame.
    fn flock(&mut self) -> Game {
        let count = self.scaled(3000);
        let boxes = [self.scatter(count, room_for(count), 0.5), self.level(0.0)].concat();
        game(
            "flock",
            100,
            boxes,
            each(count, |_, _, bounds| {
                Some(translated(&bounds, [7.0, 0.0, 3.0]))
            }),
        )
    }

    fn flat(&mut self) -> Game {
        let (count, space) = (self.scaled(20_000), [300.0, 0.0, 300.0]);
        let mut boxes = self.scatter(count, space, 0.5);
        boxes
            .iter_mut()
            .for_each(|bounds| (bounds.min[1], bounds.max[1]) = (0.0, 0.0));
        game("flat", 200, boxes, self.fly(count / 3, space, 0.5))
    }

    /// A million units from the origin, where coordinates are multiples of a sixteenth.
    fn far_away(&mut self) -> Game {
        let count = self.scaled(20_000);
        let mut near = self.scatter(count, room_for(count), 0.5);
        let boxes = near
            .iter()
            .map(|bounds| translated(bounds, [1e6; 3]))
            .collect();
        let mut bounce = self.bounce(count / 4, room_for(count), 0.3);
        let rule = each(count / 4, move |_, body, _| {
            near[body] = bounce(body, near[body]);
            Some(translated(&near[body], [1e6; 3]))
        });
        game("far away", 200, boxes, rule)
    }

    /// Sizes that span a factor of a hundred, with a few of the largest among the movers.
    fn giants(&mut self) -> Game {
        let (count, space) = (self.scaled(20_000), [200.0; 3]);
        let mut place = |body: usize| {
            let half = if body.is_multiple_of(500) {
                30.0
            } else {
                0.3 * (1 << (body % 4)) as f32
            };
            cube_at(within(&mut self.random, space), half)
        };
        let boxes = (0..count).map(&mut place).collect();
        game("giants", 200, boxes, self.fly(count / 4, space, 2.0))
    }

    /// Some bodies swell to thirty times their size, and shrink again.
    fn pulsing(&mut self) -> Game {
        let count = self.scaled(20_000);
        let rule = each(count / 50, |frame, body, bounds| {
            let phase = ((frame + 7 * body) % 60).abs_diff(30) as f32 / 30.0;
            Some(cube_at(center(&bounds), 0.5 + 15.0 * phase * phase * phase))
        });
        game("pulsing", 200, self.scatter(count, [150.0; 3], 0.5), rule)
    }

    /// Bodies are only ever added, along a widening spiral.
    fn growing(&mut self) -> Game {
        let (per_frame, mut random) = (self.scaled(200), self.fork());
        let rule = move |frame: usize, _: &[_]| {
            let (sin, cos) = libm::sincosf(frame as f32 / 10.0);
            let hub = [cos * frame as f32, 0.0, sin * frame as f32];
            let mut place =
                || translated(&cube_at(within(&mut random, [40.0, 5.0, 40.0]), 0.5), hub);
            (frame * per_frame..)
                .take(per_frame)
                .map(|body| (body, Change::Replace(place())))
                .collect()
        };
        Game {
            boxes: vec![None; 200 * per_frame],
            ..game("growing", 200, vec![], Box::new(rule))
        }
    }

    /// Bodies are only ever removed, until one in forty is left.
    fn draining(&mut self) -> Game {
        let per_frame = self.scaled(200);
        let rule = move |frame: usize, _: &[_]| {
            (frame * per_frame..)
                .take(per_frame)
                .map(|body| (body, Change::Remove))
                .collect()
        };
        let count = 205 * per_frame;
        game(
            "draining",
            200,
            self.scatter(count, room_for(count), 0.5),
            Box::new(rule),
        )
    }

    fn teleporting(&mut self) -> Game {
        let (count, mut random) = (self.scaled(10_000), self.fork());
        let rule = each(count, move |_, _, _| {
            Some(cube_at(within(&mut random, room_for(count)), 0.5))
        });
        game(
            "teleporting",
            20,
            self.scatter(count, room_for(count), 0.5),
            rule,
        )
    }

    /// A wide field empties, a little each frame, into one small heap.
    fn hourglass(&mut self) -> Game {
        let (count, mut random) = (self.scaled(40_000), self.fork());
        let rule = each(count, move |frame, body, _| {
            (body % 200 == frame).then(|| cube_at(within(&mut random, [30.0; 3]), 0.2))
        });
        game(
            "hourglass",
            200,
            self.scatter(count, [1000.0, 10.0, 1000.0], 0.2),
            rule,
        )
    }
}
