//! Where a wrapped clip's last sample leads back to its first.
//!
//! Most loops are authored with the first pose again at the end, and would stand still for one
//! interval. In one that travels, that pose stands further on, and may face another way.

use super::anatomy::{self, parent};
use super::{Animation, Options, error::quoted, matrix, pose::Exact};
use crate::Transform;
use crate::clip::Looping;
use glam::{DVec3, DVec4};

/// The last sample repeats the first when the step across the seam is at most this share of the
/// steps beside it. A share needs no unit. Game loops that were resampled on export end up to a
/// sixth of a step short, and would be seen to pause.
const STILL: f64 = 0.25;
/// A difference that is only the rounding of floats, as a share of the values' size.
const NOISE: f64 = 1e-5;
/// A root travels when the seam is this many times its longest step from sample to sample.
const LEAP: f64 = 1.5;

/// Drops a repeated end and warns of the seam, as the options ask. `own_rate` is the rate before it
/// was raised, which does not make a loop shorter.
pub(super) fn close(animation: &mut Animation, own_rate: f64, options: &Options) {
    animation.looping = options.looping;
    let wraps = options.looping == Looping::Wrap;
    if !(wraps || options.drop_repeated_end) {
        return;
    }
    let seam = Seam::new(animation, own_rate);
    if let Some(travel) = seam.repeated_end() {
        animation.loop_end = seam.loop_end(&travel);
        drop_end(animation);
    } else if wraps {
        let warning = seam.travel_warning();
        animation.warnings.extend(warning);
        animation.lengthen_seam((animation.sample_rate / animation.starting_rate).round() as usize);
    }
}

fn drop_end(animation: &mut Animation) {
    animation.sample_count -= 1;
    let count = animation.sample_count;
    animation.poses.truncate(count * animation.joint_count());
    animation
        .scalars
        .truncate(count * animation.scalar_names.len());
    animation.cuts.truncate(animation.poses.len());
    animation.scalar_cuts.truncate(animation.scalars.len());
}

/// How much of a root's motion a comparison leaves out.
#[derive(Clone, Copy, Default)]
struct Ignored {
    translation: bool,
    /// Its turn about the up axis.
    heading: bool,
}

struct Seam<'a> {
    animation: &'a Animation,
    last: usize,
    /// The samples in one of the file's own intervals. A raised rate makes the steps shorter, but
    /// not an exporter's rounding.
    stride: usize,
    /// In a rotation, a translation, a scale and a scalar.
    noise: DVec4,
    /// The joints that can carry the character: the hips, those above them, and any that is the
    /// first to slide on its way from a root.
    roots: Vec<usize>,
    /// For each joint, whether it counts. A camera beside a character that moves need not loop.
    counts: Vec<bool>,
}

impl<'a> Seam<'a> {
    fn new(animation: &'a Animation, own_rate: f64) -> Self {
        let (last, parents) = (animation.sample_count - 1, &animation.parents);
        let lengths = animation.pose(0).iter().flat_map(|joint| joint.translation);
        let size = f64::from(lengths.fold(0.0, |size, length| length.abs().max(size)));
        let mut seam = Self {
            animation,
            last,
            stride: ((animation.sample_rate / own_rate).round() as usize)
                .min(last / 2)
                .max(1),
            noise: DVec4::new(1.0, size, 1.0, 1.0) * NOISE,
            roots: Vec::new(),
            counts: Vec::new(),
        };
        let hips = anatomy::hips(animation, |_| true);
        let trunk = Vec::from_iter(
            hips.into_iter()
                .flat_map(|it| anatomy::ancestors(parents, it))
                .chain(hips),
        );
        let slides =
            Vec::from_iter((0..parents.len()).map(|it| seam.longest_step(it).y > seam.noise.y));
        let sliding = anatomy::nearest(parents, |joint| slides[joint]);
        let is_first = |joint: usize| {
            slides[joint] && parent(parents, joint).is_none_or(|it| sliding[it].is_none())
        };
        seam.roots =
            Vec::from_iter((0..parents.len()).filter(|it| is_first(*it) || trunk.contains(it)));
        seam.counts = anatomy::subtree(parents, trunk.iter().copied().min());
        if !seam.moves(&vec![Ignored::default(); parents.len()]) {
            seam.counts.fill(true);
        }
        seam
    }

    /// If the animation moves, but would stand still from its last sample to its first: what each
    /// joint may travel by meanwhile.
    fn repeated_end(&self) -> Option<Vec<Ignored>> {
        let (last, mut ignored) = (self.last, vec![Ignored::default(); self.counts.len()]);
        if last < 2 || !self.moves(&ignored) {
            return None;
        }
        for &root in &self.roots {
            ignored[root] = Ignored {
                translation: true,
                heading: true,
            };
        }
        // Limbs in mid-stride tell a repeated end by themselves. Without those, only a leap does
        // not count, or a root that sways to and fro would seem to travel.
        if !self.beside(&ignored).cmpgt(self.noise).any() {
            self.roots
                .iter()
                .for_each(|&root| ignored[root] = self.leaps(root));
        }
        let allowed = self
            .beside(&ignored)
            .max(self.beside(&vec![Ignored::default(); ignored.len()]))
            * STILL
            + self.noise;
        let repeats = self.difference(last, 0, &ignored).cmple(allowed).all();
        repeats.then_some(ignored)
    }

    /// The first pose, but with the roots that travel where the last sample has them.
    fn loop_end(&self, travel: &[Ignored]) -> Vec<Transform> {
        let (mut end, last) = (
            self.animation.pose(0).to_vec(),
            self.animation.pose(self.last),
        );
        for &root in &self.roots {
            let is_moved = self.step(root, 0, self.last).cmpgt(self.noise);
            if is_moved.x && travel[root].heading {
                end[root].rotation = last[root].rotation;
            }
            if is_moved.y && travel[root].translation {
                end[root].translation = last[root].translation;
            }
        }
        end
    }

    fn travel_warning(&self) -> Option<String> {
        let animation = self.animation;
        let root = *self
            .roots
            .iter()
            .find(|&&root| self.counts[root] && self.leaps(root).translation)?;
        let [first, last] = [0, self.last].map(|sample| {
            matrix::objects(animation.pose(sample), &animation.parents)[root].translation
        });
        let distance = match (first.distance(last), animation.meters_per_unit) {
            (distance, Some(unit)) => format!("{:.3} m", distance * unit),
            (distance, None) => format!("{distance:.3} units"),
        };
        Some(format!(
            "the root {} travels {distance}, but the last sample does not repeat the first pose, so \
             root motion must guess the step from one loop to the next",
            quoted(&animation.joint_names[root])
        ))
    }

    fn moves(&self, ignored: &[Ignored]) -> bool {
        (1..self.last).any(|sample| self.difference(0, sample, ignored).cmpgt(self.noise).any())
    }

    /// The smaller of the steps on the two sides of the seam.
    fn beside(&self, ignored: &[Ignored]) -> DVec4 {
        let first = self.difference(0, self.stride, ignored);
        first.min(self.difference(self.last - self.stride, self.last, ignored))
    }

    /// In what a joint ends much further from its start than it ever goes in one step.
    fn leaps(&self, joint: usize) -> Ignored {
        let least = LEAP * self.longest_step(joint) + 100.0 * self.noise;
        let leaps = self.step(joint, 0, self.last).cmpgt(least);
        Ignored {
            translation: leaps.y,
            heading: leaps.x,
        }
    }

    fn longest_step(&self, joint: usize) -> DVec4 {
        let steps = (self.stride..=self.last).map(|to| self.step(joint, to - self.stride, to));
        steps.fold(DVec4::ZERO, DVec4::max)
    }

    /// A joint's difference between two samples in rotation, translation and scale.
    fn step(&self, joint: usize, from: usize, to: usize) -> DVec4 {
        let [from, to] = [from, to].map(|sample| Exact::from(&self.animation.pose(sample)[joint]));
        DVec4::new(
            from.turn_to(&to),
            from.translation.distance(to.translation),
            from.scale.distance(to.scale),
            0.0,
        )
    }

    /// The largest of those, and that of a scalar as a share of its span.
    fn difference(&self, from: usize, to: usize, ignored: &[Ignored]) -> DVec4 {
        let animation = self.animation;
        let [from_up, to_up] = [from, to].map(|sample| self.up_in_joints(sample, ignored));
        let joints = (0..ignored.len())
            .filter(|&joint| self.counts[joint])
            .map(|joint| {
                let mut step = self.step(joint, from, to);
                if ignored[joint].heading {
                    step.x = step.x.min(from_up[joint].distance(to_up[joint]) / 2.0);
                }
                step.with_y(if ignored[joint].translation {
                    0.0
                } else {
                    step.y
                })
            });
        let counts = |&track: &usize| {
            usize::try_from(animation.scalar_joints[track])
                .ok()
                .is_none_or(|it| self.counts[it])
        };
        let scalars = (0..animation.scalar_names.len())
            .filter(counts)
            .map(|track| {
                let step = animation.scalars_at(from)[track] - animation.scalars_at(to)[track];
                DVec4::W * f64::from(step.abs() / animation.scalar_spans[track])
            });
        joints.chain(scalars).fold(DVec4::ZERO, DVec4::max)
    }

    /// The up axis in each joint's own axes, which a turn about it does not change. It is empty
    /// when no heading is ignored.
    fn up_in_joints(&self, sample: usize, ignored: &[Ignored]) -> Vec<DVec3> {
        let (animation, up) = (self.animation, anatomy::up(self.animation.axes));
        let count = ignored
            .iter()
            .rposition(|it| it.heading)
            .map_or(0, |last| last + 1);
        let objects = matrix::objects(&animation.pose(sample)[..count], &animation.parents);
        Vec::from_iter(
            objects
                .iter()
                .map(|it| matrix::unit_axes(it).transpose() * up),
        )
    }
}
