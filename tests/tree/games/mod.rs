//! Seeded scenes of the kinds that games have. Each is a set of boxes and a rule for one frame.
//!
//! `benches/peers` plays them too, so they use nothing of the library but its box.

mod awkward;
mod usual;

use super::{Aabb, Random};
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
    /// The bodies from this one on are static. Only the benchmark tells a tree so.
    #[allow(dead_code)]
    pub first_static: usize,
}

impl Game {
    /// Adds bodies that never move.
    fn with_static(mut self, boxes: impl IntoIterator<Item = Aabb>) -> Self {
        self.boxes.extend(boxes.into_iter().map(Some));
        self
    }
}

pub fn translated(bounds: &Aabb, by: [f32; 3]) -> Aabb {
    let add = |corner: [f32; 3]| -> [f32; 3] { from_fn(|axis| corner[axis] + by[axis]) };
    Aabb::new(add(bounds.min), add(bounds.max))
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

pub fn game(name: &'static str, frames: usize, boxes: Vec<Aabb>, rule: Rule) -> Game {
    Game {
        name,
        frames,
        first_static: boxes.len(),
        boxes: boxes.into_iter().map(Some).collect(),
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
    fn scaled(&self, count: usize) -> usize {
        ((count as f32 * self.scale) as usize).max(1)
    }

    fn fork(&mut self) -> Random {
        Random(self.random.bits())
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
}
