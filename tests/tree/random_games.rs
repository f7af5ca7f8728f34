//! A search for a game in which the tree decays. Each seed draws a world, its crowds and a caller's
//! habits. A game's figure is the worst shape of twenty checks.

use crate::{
    games::{Change, Game},
    player::{Calls, Ending, Player},
    scene::{Random, new_tree},
};
use boxbone::tree::{Aabb, Layout};
use std::{array::from_fn, ops::RangeInclusive};

const FRAMES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Rest,
    /// Straight, and off the walls.
    Fly,
    /// All one way, without end.
    Flow,
    Orbit,
    Swell,
    Teleport,
    /// Replaced in turn, ever further ahead.
    Stream,
    /// Flying, from one spot.
    Burst,
    /// Toward one spot.
    Gather,
    /// Trembling for a long while, and then flying.
    Storm,
    /// Added bit by bit.
    Spawn,
    /// Removed bit by bit, until a tenth is left.
    Drain,
}

/// The proportions of a crowd's boxes.
#[derive(Clone, Copy, Debug)]
enum Form {
    Cubes,
    MixedCubes,
    /// Each is thirty times as long on one axis.
    Rods,
    /// One in 200 is forty times as large.
    Giants,
    /// Each has a depth of its own, of up to a thousand times its width.
    Deep,
    Points,
}

/// Bodies spread along `axes` axes, and are all `depth` deep on the others.
#[derive(Clone, Copy, Debug)]
struct World {
    axes: usize,
    depth: f32,
    stretch: [f32; 3],
    first_axis: usize,
}

#[derive(Clone, Copy)]
struct Body {
    at: [f32; 3],
    velocity: [f32; 3],
    half: [f32; 3],
}

#[derive(Clone, Copy, Debug)]
struct Crowd {
    motion: Motion,
    form: Form,
    count: usize,
    size: f32,
    stride: f32,
    /// The bodies that change in one frame.
    awake: usize,
    corner: [f32; 3],
    side: f32,
}

impl World {
    fn box_of(&self, body: &Body) -> Aabb {
        let corner = |sign: f32| -> [f32; 3] {
            from_fn(|stored| {
                let axis = (stored + self.first_axis) % 3;
                self.stretch[axis]
                    * if axis < self.axes {
                        body.at[axis] + sign * body.half[axis]
                    } else {
                        sign * self.depth / 2.0
                    }
            })
        };
        Aabb::new(corner(-1.0), corner(1.0))
    }
}

impl Crowd {
    fn draw(random: &mut Random, world: &World, motion: Motion, count: usize) -> Self {
        use Form::*;
        let size = random.pick(&[1.0, 1.0, 0.2, 4.0]);
        let side = size
            * random.pick(&[2.0, 3.0, 10.0])
            * libm::powf(count as f32, 1.0 / world.axes as f32);
        let awake = match motion {
            Motion::Rest => 0.0,
            Motion::Teleport | Motion::Stream => random.pick(&[0.002, 0.02]),
            _ => random.pick(&[1.0, 1.0, 0.3, 0.05]),
        };
        Self {
            motion,
            form: random.pick(&[
                Cubes, Cubes, Cubes, Cubes, MixedCubes, MixedCubes, Rods, Giants, Deep, Points,
            ]),
            count,
            size,
            stride: size * random.pick(&[0.01, 0.05, 0.2, 1.0, 10.0]),
            awake: (awake * count as f32).ceil() as usize,
            corner: random.point(-side, 0.0),
            side,
        }
    }

    fn anywhere(&self, random: &mut Random) -> [f32; 3] {
        self.corner.map(|low| random.between(low, low + self.side))
    }

    fn middle(&self) -> [f32; 3] {
        self.corner.map(|low| low + self.side / 2.0)
    }

    fn body(&self, random: &mut Random) -> Body {
        let mut half = [self.size / 2.0; 3];
        match self.form {
            Form::MixedCubes => half = [half[0] * libm::exp2f(random.between(-3.0, 1.0)); 3],
            Form::Rods => half[random.below(3)] *= 30.0,
            Form::Giants if random.one_in(200) => half = [40.0 * half[0]; 3],
            Form::Deep => half[2] *= random.between(1.0, 1000.0),
            Form::Points => half = [0.0; 3],
            _ => {}
        }
        let at = match self.motion {
            Motion::Burst => self
                .middle()
                .map(|at| at + random.between(0.0, self.side / 50.0)),
            _ => self.anywhere(random),
        };
        Body {
            at,
            velocity: random.point(-self.stride, self.stride),
            half,
        }
    }

    /// The numbers, within the crowd, of the bodies that change in this frame.
    fn turn(&self, frame: usize) -> impl Iterator<Item = usize> + use<> {
        let (count, by) = (self.count, |frame| self.count * 9 / 10 * frame / FRAMES);
        let (first, len) = match self.motion {
            Motion::Spawn | Motion::Drain => (count / 10 + by(frame), by(frame + 1) - by(frame)),
            Motion::Teleport | Motion::Stream => (frame * self.awake, self.awake),
            _ => (frame / 50 * self.awake, self.awake),
        };
        (first..first + len).map(move |number| number % count)
    }

    fn advance(&self, body: &mut Body, frame: usize, number: usize, random: &mut Random) {
        let (Body { at, velocity, half }, middle) = (body, self.middle());
        match self.motion {
            Motion::Rest | Motion::Spawn | Motion::Drain => {}
            Motion::Teleport => *at = self.anywhere(random),
            Motion::Stream => {
                let strip = self.side * self.awake as f32 / self.count as f32;
                *at = self.anywhere(random);
                at[0] =
                    self.corner[0] + self.side + strip * (frame as f32 + random.between(0.0, 1.0));
            }
            Motion::Swell => {
                *half = [self.size * (0.1 + ((frame + number) % 100) as f32 / 50.0); 3]
            }
            Motion::Flow => {
                *at = from_fn(|axis| at[axis] + velocity[axis] / 4.0);
                at[0] += self.stride;
            }
            Motion::Orbit => {
                let (x, y) = (at[0] - middle[0], at[1] - middle[1]);
                let (sin, cos) = libm::sincosf(self.stride / (libm::hypotf(x, y) + self.stride));
                (at[0], at[1]) = (middle[0] + x * cos - y * sin, middle[1] + x * sin + y * cos);
            }
            Motion::Gather => {
                *at = from_fn(|axis| {
                    at[axis] + (middle[axis] - at[axis]) / 250.0 + velocity[axis] / 20.0
                })
            }
            Motion::Storm if frame % 300 < 200 => {
                let share = if frame.is_multiple_of(2) { 0.01 } else { -0.01 };
                *at = from_fn(|axis| at[axis] + share * velocity[axis]);
            }
            Motion::Fly | Motion::Burst | Motion::Storm => {
                for axis in 0..3 {
                    if (at[axis] - middle[axis]) * velocity[axis].signum() > self.side / 2.0 {
                        velocity[axis] *= -1.0;
                    }
                    at[axis] += velocity[axis];
                }
            }
        }
    }
}

fn game_of(world: World, crowds: Vec<Crowd>, mut random: Random) -> Game {
    let (mut bodies, mut boxes) = (vec![], vec![]);
    for crowd in &crowds {
        for number in 0..crowd.count {
            let (body, is_there) = (
                crowd.body(&mut random),
                crowd.motion != Motion::Spawn || number < crowd.count / 10,
            );
            boxes.push(is_there.then(|| world.box_of(&body)));
            bodies.push(body);
        }
    }
    let rule = move |frame: usize, _: &[_]| {
        let (mut changes, mut first) = (vec![], 0);
        for crowd in &crowds {
            for number in crowd.turn(frame) {
                let body = &mut bodies[first + number];
                crowd.advance(body, frame, number, &mut random);
                let change = match crowd.motion {
                    Motion::Drain => Change::Remove,
                    Motion::Stream | Motion::Spawn => Change::Replace(world.box_of(body)),
                    _ => Change::Move(world.box_of(body)),
                };
                changes.push((first + number, change));
            }
            first += crowd.count;
        }
        changes
    };
    Game {
        name: "random",
        frames: FRAMES,
        first_static: boxes.len(),
        boxes,
        rule: Box::new(rule),
    }
}

/// Returns the game's worst shape, and its description.
fn play(seed: u64, layout: Layout) -> (f64, String) {
    use {Ending::*, Motion::*};
    let mut random = Random(seed);
    let unit = random.pick(&[1.0, 1.0, 0.01, 100.0]);
    let world = World {
        axes: random.pick(&[3, 3, 2, 2, 1]),
        depth: random.pick(&[0.0, 1.0, 1.0, 100.0, 2000.0]),
        stretch: from_fn(|_| unit * random.pick(&[1.0, 1.0, 1.0, 1.0, 8.0])),
        first_axis: random.below(3),
    };
    let calls = random.pick(&[Calls::Single, Calls::Batch]);
    let ending = random.pick(&[
        UpdatePairs,
        UpdatePairs,
        ClearMoved,
        ClearMoved,
        OnlyAtLoad,
        Nothing,
    ]);
    let (margin, frames_per_shift) = (
        unit * random.pick(&[0.0, 0.0, 0.1]),
        random.pick(&[usize::MAX, usize::MAX, usize::MAX, 1, 30]),
    );
    let mut kinds = vec![(Rest, random.pick(&[0, 2000, 20_000]))];
    for _ in 0..random.pick(&[1, 1, 2]) {
        let motion = random.pick(&[
            Fly, Fly, Flow, Orbit, Swell, Teleport, Stream, Burst, Gather, Storm, Spawn, Drain,
        ]);
        kinds.push((motion, random.pick(&[300, 1500, 4000])));
    }
    let crowds: Vec<Crowd> = kinds
        .into_iter()
        .map(|(motion, count)| Crowd::draw(&mut random, &world, motion, count))
        .collect();
    let words = format!(
        "{calls:?} {ending:?}, margin {margin}, shifts every {frames_per_shift}, {world:?} {crowds:?}"
    );

    let mut player = Player::on(
        new_tree(layout, None, margin),
        game_of(world, crowds, random),
        calls,
        ending,
    );
    let mut worst: f64 = 0.0;
    for frame in 0..FRAMES {
        if (frame + 1) % frames_per_shift == 0 {
            let way = if (frame / frames_per_shift).is_multiple_of(2) {
                16.0
            } else {
                -16.0
            };
            player.shift_origin([way * unit, 0.0, 0.0]);
        }
        let changed = player.play_frame(frame);
        if frame % 30 == 29 {
            worst = worst.max(player.shape(&changed));
        }
    }
    player.tree.validate().unwrap();
    (worst, words)
}

/// Returns the geometric mean of the games' figures, and those figures, highest first.
fn play_all(seeds: RangeInclusive<u64>, layout: Layout) -> (f64, Vec<f64>) {
    let figure = |seed| {
        let (worst, words) = play(seed, layout);
        if worst > 1.8 && layout == Layout::Wide {
            println!("game {seed}: {worst:.2}, {words}");
        }
        worst
    };
    let mut figures: Vec<f64> = seeds.map(figure).collect();
    figures.sort_by(|a, b| b.total_cmp(a));
    let mean = (figures.iter().map(|figure| figure.ln()).sum::<f64>() / figures.len() as f64).exp();
    let over = figures.partition_point(|&figure| figure > 2.0);
    println!(
        "{layout:?}: {over} of {} games are over 2; worst {:.2}; geometric mean {mean:.3}",
        figures.len(),
        figures[0]
    );
    (mean, figures)
}

/// At most one game in each hundred may be over 2, and none over 3.
fn check(seeds: RangeInclusive<u64>) {
    let (mean, figures) = play_all(seeds, Layout::Wide);
    assert!(mean <= 1.25 && figures[0] <= 3.0 && figures[figures.len().div_ceil(100)] <= 2.0);
}

#[test]
fn a_few_games_keep_their_shape() {
    check(1..=24);
}

/// In the first, streamed bodies push the level ever deeper. In the others, deep boxes turn into
/// small cubes. No query at a body that changed gets dearer.
#[test]
fn decay_that_no_probe_sees_is_mended_too() {
    for seed in [802, 820, 842] {
        assert!(play(seed, Layout::Wide).0 <= 2.0, "game {seed}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_games_keep_their_shape() {
    check(1..=1000);
}

#[test]
#[ignore = "takes minutes"]
fn the_volume_rule_visits_fewer_nodes_than_the_height_rule() {
    let [by_volume, by_height] =
        [Layout::BinaryVolume, Layout::BinaryHeight].map(|layout| play_all(1..=60, layout).0);
    assert!(1.1 * by_volume <= by_height);
}
