//! Seeded scenes of the kinds that games have. Each is a set of boxes and a rule for one frame.

use crate::scene::{Random, translated};
use boxbone::tree::Aabb;
use std::array::from_fn;

/// What one frame does to a body.
pub enum Change {
    Move(Aabb),
    /// Removes the body if it is there, and adds a new one in its place.
    Replace(Aabb),
    Remove,
}

/// Takes the frame's number and the present boxes, and returns the changes.
pub type Rule = Box<dyn FnMut(usize, &[Option<Aabb>]) -> Vec<(usize, Change)>>;

pub struct Game {
    pub name: &'static str,
    pub frames: usize,
    pub boxes: Vec<Option<Aabb>>,
    pub rule: Rule,
}

fn cube_at(center: [f32; 3], half: f32) -> Aabb {
    Aabb::new(center.map(|at| at - half), center.map(|at| at + half))
}

fn center(bounds: &Aabb) -> [f32; 3] {
    from_fn(|axis| (bounds.min[axis] + bounds.max[axis]) / 2.0)
}

fn within(random: &mut Random, space: [f32; 3]) -> [f32; 3] {
    space.map(|side| random.between(0.0, side))
}

/// A cube of space with eight units of volume for each body.
fn room_for(bodies: usize) -> [f32; 3] {
    [2.0 * libm::cbrtf(bodies as f32); 3]
}

fn game(name: &'static str, frames: usize, boxes: Vec<Aabb>, rule: Rule) -> Game {
    let boxes = boxes.into_iter().map(Some).collect();
    Game {
        name,
        frames,
        boxes,
        rule,
    }
}

/// Each of the first `count` bodies goes where `step` says, unless that is nowhere.
fn each(count: usize, mut step: impl FnMut(usize, usize, Aabb) -> Option<Aabb> + 'static) -> Rule {
    Box::new(move |frame, boxes| {
        let moved = |body: usize| Some((body, Change::Move(step(frame, body, boxes[body]?)?)));
        (0..count).filter_map(moved).collect()
    })
}

/// Makes the scenes. `scale` multiplies the number of bodies.
pub struct Games {
    pub random: Random,
    pub scale: f32,
}

impl Games {
    /// Smaller versions of the twelve scenes in `benches/peers`.
    pub fn usual(&mut self) -> Vec<Game> {
        vec![
            self.arena(),
            self.town(),
            self.flying("tenth", 30_000, 3000),
            self.flying("swarm", 10_000, 10_000),
            self.projectiles(),
            self.burst(),
            self.waves(),
            self.few_at_random("stroll", 10_000, 1.0),
            self.few_at_random("respawn", 100_000, 1e3),
            self.streaming(),
            self.enclosed(),
            self.line(),
        ]
    }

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

    fn scaled(&self, count: usize) -> usize {
        (count as f32 * self.scale) as usize
    }

    fn fork(&mut self) -> Random {
        Random(self.random.next())
    }

    fn scatter(&mut self, count: usize, space: [f32; 3], half: f32) -> Vec<Aabb> {
        (0..count)
            .map(|_| cube_at(within(&mut self.random, space), half))
            .collect()
    }

    /// A wide, low level at this height.
    fn level(&mut self, height: f32) -> Vec<Aabb> {
        let place = |random: &mut Random| {
            let [x, y, z] = within(random, [2000.0, 2.0, 2000.0]);
            cube_at(
                [x - 1000.0, y + height, z - 1000.0],
                random.between(1.0, 3.0),
            )
        };
        (0..self.scaled(50_000))
            .map(|_| place(&mut self.random))
            .collect()
    }

    /// Straight flight that bounces off the walls of `space`, for the bodies that are awake.
    fn bounce(
        &mut self,
        count: usize,
        space: [f32; 3],
        speed: f32,
    ) -> impl FnMut(usize, Aabb) -> Aabb + use<> {
        let widest = space.into_iter().fold(0.0, f32::max);
        let mut velocity = |_| space.map(|side| self.random.between(-speed, speed) * side / widest);
        let mut velocities: Vec<[f32; 3]> = (0..count).map(&mut velocity).collect();
        move |body, bounds| {
            for (axis, speed) in velocities[body].iter_mut().enumerate() {
                let is_leaving = if *speed < 0.0 {
                    bounds.min[axis] < 0.0
                } else {
                    bounds.max[axis] > space[axis]
                };
                *speed *= if is_leaving { -1.0 } else { 1.0 };
            }
            translated(&bounds, velocities[body])
        }
    }

    fn fly(&mut self, count: usize, space: [f32; 3], speed: f32) -> Rule {
        let mut bounce = self.bounce(count, space, speed);
        each(count, move |_, body, bounds| Some(bounce(body, bounds)))
    }

    fn arena(&mut self) -> Game {
        let count = self.scaled(5000);
        let boxes = [self.scatter(count, room_for(count), 0.5), self.level(-20.0)].concat();
        game("arena", 200, boxes, self.fly(count, room_for(count), 0.15))
    }

    fn town(&mut self) -> Game {
        let (count, space) = (self.scaled(5000), [200.0, 2.0, 200.0]);
        let boxes = [self.scatter(count, space, 0.5), self.level(0.0)].concat();
        game("town", 200, boxes, self.fly(count, space, 0.3))
    }

    fn flying(&mut self, name: &'static str, bodies: usize, movers: usize) -> Game {
        let (bodies, movers) = (self.scaled(bodies), self.scaled(movers));
        let boxes = self.scatter(bodies, room_for(bodies), 0.5);
        game(name, 200, boxes, self.fly(movers, room_for(bodies), 0.15))
    }

    fn projectiles(&mut self) -> Game {
        let (count, space) = (self.scaled(500), [300.0, 10.0, 300.0]);
        let boxes = [
            self.scatter(count, space, 0.1),
            self.scatter(39 * count, space, 0.5),
        ]
        .concat();
        game("projectiles", 200, boxes, self.fly(count, space, 15.0))
    }

    fn burst(&mut self) -> Game {
        let count = self.scaled(2000);
        let boxes = [self.scatter(count, [4.0; 3], 0.1), self.level(-4.0)].concat();
        game(
            "burst",
            200,
            boxes,
            self.fly(count, [200.0, 50.0, 200.0], 1.0),
        )
    }

    /// Bodies wake and fall asleep, a twentieth at a time.
    fn waves(&mut self) -> Game {
        let count = self.scaled(30_000);
        let mut bounce = self.bounce(count, room_for(count), 0.15);
        let rule = each(count, move |frame, body, bounds| {
            ((body + frame) % 500 < 25).then(|| bounce(body, bounds))
        });
        game(
            "waves",
            600,
            self.scatter(count, room_for(count), 0.5),
            rule,
        )
    }

    /// Each frame twenty bodies take one step of up to `stride`, or reappear anywhere.
    fn few_at_random(&mut self, name: &'static str, bodies: usize, stride: f32) -> Game {
        let (count, mut random) = (self.scaled(bodies), self.fork());
        let side = room_for(count)[0];
        let rule = move |_, boxes: &[Option<Aabb>]| {
            let first = random.below(count);
            let step = |body: usize| {
                let from = center(&boxes[body].unwrap());
                let to =
                    from.map(|at| random.between((at - stride).max(0.0), (at + stride).min(side)));
                (body, Change::Move(cube_at(to, 0.5)))
            };
            (first..first + 20)
                .map(|body| body % count)
                .map(step)
                .collect()
        };
        game(
            name,
            self.scaled(20_000),
            self.scatter(count, [side; 3], 0.5),
            Box::new(rule),
        )
    }

    /// A level loads ahead of the player and unloads behind.
    fn streaming(&mut self) -> Game {
        const STRIPS: usize = 250;
        let (per_strip, mut random) = (self.scaled(200), self.fork());
        let mut place = move |strip: usize| {
            let [x, y, z] = within(&mut random, [4.0, 10.0, 1000.0]);
            cube_at([x + 4.0 * strip as f32, y, z], random.between(0.5, 1.5))
        };
        let boxes = (0..STRIPS * per_strip)
            .map(|body| place(body / per_strip))
            .collect();
        let rule = move |frame: usize, _: &[_]| {
            let bodies = (frame % STRIPS * per_strip..).take(per_strip);
            bodies
                .map(|body| (body, Change::Replace(place(STRIPS + frame))))
                .collect()
        };
        game("streaming", 600, boxes, Box::new(rule))
    }

    /// A trigger around everything and a deep floor come last, and so go in first.
    fn enclosed(&mut self) -> Game {
        let mut game = self.flying("enclosed", 10_000, 3000);
        game.boxes
            .push(Some(Aabb::new([-1e3, -100.0, -1e3], [1e3, 0.0, 1e3])));
        game.boxes.push(Some(cube_at([0.0; 3], 2000.0)));
        game
    }

    /// Intervals on one axis: no box has any area.
    fn line(&mut self) -> Game {
        let space = [self.scaled(20_000) as f32, 0.0, 0.0];
        let mut boxes = self.scatter(self.scaled(10_000), space, 0.0);
        boxes.iter_mut().for_each(|bounds| bounds.max[0] += 1.0);
        game("line", 200, boxes, self.fly(self.scaled(1000), space, 0.5))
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
