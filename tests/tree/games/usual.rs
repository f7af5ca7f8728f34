//! The twelve scenes and two piles on which Boxbone is compared with its peers.

use super::{Aabb, Change, Game, Games, cube_at, each, game, room_for, translated, within};
use std::array::from_fn;

impl Games {
    pub fn usual(&mut self) -> Vec<Game> {
        vec![
            self.arena(),
            self.town(),
            self.flying("tenth", 30_000, 3000),
            self.flying("swarm", 10_000, 10_000),
            self.projectiles(),
            self.burst(),
            self.waves(),
            self.few_at_random("stroll", 10_000, 20_000, Some(1.0)),
            self.few_at_random("respawn", 100_000, 10_000, None),
            self.streaming(),
            self.enclosed(),
            self.line(),
        ]
    }

    #[allow(dead_code, reason = "only the benchmark plays them")]
    pub fn piles(&mut self) -> Vec<Game> {
        vec![
            self.pile("pile10k", 32, 10, 80),
            self.pile("pile100k", 71, 20, 40),
        ]
    }

    /// A busy spot above a large level.
    fn arena(&mut self) -> Game {
        let count = self.scaled(5000);
        let (crowd, level) = (self.scatter(count, room_for(count), 0.5), self.level(-20.0));
        game("arena", 400, crowd, self.fly(count, room_for(count), 0.15)).with_static(level)
    }

    /// Walkers among the level's own boxes.
    fn town(&mut self) -> Game {
        let (count, space) = (self.scaled(5000), [200.0, 2.0, 200.0]);
        let (crowd, level) = (self.scatter(count, space, 0.5), self.level(0.0));
        game("town", 400, crowd, self.fly(count, space, 0.15)).with_static(level)
    }

    /// Unit cubes, of which the first `movers` fly.
    fn flying(&mut self, name: &'static str, bodies: usize, movers: usize) -> Game {
        let (bodies, movers) = (self.scaled(bodies), self.scaled(movers));
        let boxes = self.scatter(bodies, room_for(bodies), 0.5);
        game(name, 400, boxes, self.fly(movers, room_for(bodies), 0.15))
    }

    fn projectiles(&mut self) -> Game {
        let (count, space) = (self.scaled(500), [300.0, 10.0, 300.0]);
        let (shots, crowd) = (
            self.scatter(count, space, 0.1),
            self.scatter(39 * count, space, 0.5),
        );
        game(
            "projectiles",
            400,
            [shots, crowd].concat(),
            self.fly(count, space, 15.0),
        )
    }

    /// Debris flies apart from one spot, in a level.
    fn burst(&mut self) -> Game {
        let (count, space) = (self.scaled(2000), [200.0, 50.0, 200.0]);
        let (debris, level) = (self.scatter(count, [4.0; 3], 0.1), self.level(-4.0));
        game("burst", 400, debris, self.fly(count, space, 1.0)).with_static(level)
    }

    /// Bodies wake and fall asleep, a twentieth at a time.
    fn waves(&mut self) -> Game {
        let count = self.scaled(30_000);
        let mut bounce = self.bounce(count, room_for(count), 0.15);
        let rule = each(count, move |frame, body, bounds| {
            ((body + frame / 2) % 500 < 25).then(|| bounce(body, bounds))
        });
        let boxes = self.scatter(count, room_for(count), 0.5);
        game("waves", 1000, boxes, rule)
    }

    /// In each frame twenty bodies, chosen anew, take one step of up to `stride`, or with none
    /// reappear anywhere.
    fn few_at_random(
        &mut self,
        name: &'static str,
        bodies: usize,
        frames: usize,
        stride: Option<f32>,
    ) -> Game {
        let (count, mut random) = (self.scaled(bodies), self.fork());
        let space = room_for(count);
        let rule = move |_, boxes: &[Option<Aabb>]| {
            let mut changes = Vec::new();
            while changes.len() < count.min(20) {
                let body = random.below(count);
                let from = boxes[body].unwrap();
                let to = match stride {
                    Some(stride) => {
                        let step = |axis: usize| {
                            let by = random.between(-stride, stride);
                            by.clamp(-from.max[axis], space[axis] - from.min[axis])
                        };
                        translated(&from, from_fn(step))
                    }
                    None => cube_at(within(&mut random, space), 0.5),
                };
                if changes.iter().all(|&(other, _)| other != body) {
                    changes.push((body, Change::Move(to)));
                }
            }
            changes
        };
        let boxes = self.scatter(count, space, 0.5);
        game(name, frames, boxes, Box::new(rule))
    }

    /// A level loads ahead of the player and unloads behind.
    fn streaming(&mut self) -> Game {
        const STRIPS: usize = 250;
        let (per_strip, mut random) = (self.scaled(200), self.fork());
        let mut place = move |strip: usize| {
            let [x, y, z] = within(&mut random, [4.0, 10.0, 1000.0]);
            cube_at([x + 4.0 * strip as f32, y, z], random.between(0.5, 1.5))
        };
        let level: Vec<_> = (0..STRIPS * per_strip)
            .map(|body| place(body / per_strip))
            .collect();
        let rule = move |frame: usize, _: &[_]| {
            let bodies = (frame % STRIPS * per_strip..).take(per_strip);
            bodies
                .map(|body| (body, Change::Replace(place(STRIPS + frame))))
                .collect()
        };
        game("streaming", 1000, vec![], Box::new(rule)).with_static(level)
    }

    /// A trigger around everything and a deep floor come last, and so go in first.
    fn enclosed(&mut self) -> Game {
        let floor = Aabb::new([-1e3, -100.0, -1e3], [1e3, 0.0, 1e3]);
        (self.flying("enclosed", 10_000, 3000)).with_static([floor, cube_at([0.0; 3], 2000.0)])
    }

    /// Intervals on one axis: no box has any area.
    fn line(&mut self) -> Game {
        let space = [self.scaled(20_000) as f32, 0.0, 0.0];
        let mut boxes = self.scatter(self.scaled(10_000), space, 0.0);
        boxes.iter_mut().for_each(|bounds| bounds.max[0] += 1.0);
        game("line", 200, boxes, self.fly(self.scaled(1000), space, 0.5))
    }

    /// A heap jostles on a floor: about seven pairs a body, and bodies in no spatial order.
    fn pile(&mut self, name: &'static str, side: usize, layers: usize, frames: usize) -> Game {
        let (count, random) = (side * side * self.scaled(layers), &mut self.random);
        let mut boxes = Vec::new();
        for body in 0..count {
            let place = [body % side, body / side / side, body / side % side];
            let place = place.map(|at| at as f32 + random.between(-0.15, 0.15));
            boxes.push(cube_at(place, 0.55));
            boxes.swap(body, random.below(body + 1));
        }
        let strides: Vec<_> = (0..count).map(|_| random.point(-0.01, 0.01)).collect();
        let rule = each(count, move |frame, body, bounds| {
            let step = |axis: usize| match (frame + 7 * body + 5 * axis) % 32 {
                0..16 => strides[body][axis],
                _ => -strides[body][axis],
            };
            Some(translated(&bounds, from_fn(step)))
        });
        let floor = Aabb::new([-9.0; 3], [side as f32 + 9.0, -0.45, side as f32 + 9.0]);
        game(name, frames, boxes, rule).with_static([floor])
    }
}
