//! Each take's keys and range, and its pose at any time.

use super::inherit::{self, Baker};
use super::rig::{Driven, Parts, driven};
use crate::Stepped;
use crate::import::error::quoted;
use crate::import::keys::{KEY_SLACK, Keys};
use crate::import::take::{Curves, Frame, Place, Player, Rig, Take, Time};
use crate::import::{ImportError, grid, limits, pose, rate, text};
use std::{collections::BTreeMap, sync::Arc};
use ufbx::{AnimCurve, AnimProp, AnimStack, Interpolation, SceneRoot};

/// The scene, which all of its takes share.
type Shared = Arc<(SceneRoot, Parts)>;

struct Stack {
    shared: Shared,
    index: usize,
    keys: Vec<f64>,
}

pub(super) fn takes(shared: &Shared) -> Result<Vec<Take>, ImportError> {
    let (scene, mut total) = (&shared.0, 0);
    let file_rate = Some(scene.settings.frames_per_second);
    let file_rate = file_rate.filter(|&rate| (rate as f32).is_normal() && rate > 0.0);
    let mut takes = limits::with_room(scene.anim_stacks.len())?;
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        let name = text::name(&stack.element.name);
        // Takes can share layers, so the size of the file does not bound the work.
        for curve in curves(stack) {
            total += 2 * curve.keyframes.len() as u64;
            limits::KEYS
                .check(total)
                .map_err(|error| error.in_animation(index, &name))?;
            if !curve.keyframes.iter().map(|key| key.time).is_sorted() {
                let error = ImportError::invalid("a curve's key times decrease");
                return Err(error.in_animation(index, &name));
            }
        }
        let (start, end) = range(stack);
        let mut keys = Keys::default();
        for curve in curves(stack) {
            let times = curve.keyframes.iter().map(|key| key.time);
            keys.add(times.filter(|time| (start - KEY_SLACK..=end + KEY_SLACK).contains(time)))?;
        }
        let keys = keys.finish();
        takes.push(Take {
            name,
            place: Place::Animation(index),
            start,
            end,
            preferred_rate: file_rate.unwrap_or(rate::DEFAULT),
            fallback_rate: file_rate.map(|rate| keeping_up(stack, rate)),
            least_rate: 0.0,
            never_overshoots: false,
            warnings: Vec::new(),
            curves: Box::new(Stack {
                shared: shared.clone(),
                index,
                keys: keys.times.clone(),
            }),
            keys,
        });
    }
    Ok(takes)
}

/// The animated properties that move the rig.
fn properties(stack: &AnimStack) -> impl Iterator<Item = (Driven, &AnimProp)> {
    let all = stack
        .layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter());
    all.filter_map(|property| Some((driven(property)?, property)))
}

fn curves_of(property: &AnimProp) -> impl Iterator<Item = &AnimCurve> {
    property
        .anim_value
        .curves
        .iter()
        .flatten()
        .map(|curve| &**curve)
}

fn curves(stack: &AnimStack) -> impl Iterator<Item = &AnimCurve> {
    properties(stack).flat_map(|(_, property)| curves_of(property))
}

/// The file's rate, or its first multiple that is no slower than most keys. Exporters add a few
/// keys between frames where Euler angles turn fast, and those alone do not raise it.
fn keeping_up(stack: &AnimStack, file_rate: f64) -> f64 {
    /// In frames: what rounding can take from a gap.
    const SLACK: f64 = 0.01;
    let pairs = || curves(stack).flat_map(|curve| curve.keyframes.windows(2));
    let keeps_up = |rate: &f64| {
        let missed = pairs().filter(|pair| (pair[1].time - pair[0].time) * rate < 1.0 - SLACK);
        2 * missed.count() <= pairs().count()
    };
    let multiples = (1..=grid::FASTEST as u32).map(|factor| file_rate * f64::from(factor));
    let mut multiples = multiples.take_while(|&rate| rate <= grid::FASTEST);
    let fastest = file_rate * (grid::FASTEST / file_rate).floor().max(1.0);
    multiples.find(keeps_up).unwrap_or(fastest)
}

/// The range that the take states, or else that of its keys.
fn range(stack: &AnimStack) -> (f64, f64) {
    if stack.time_begin < stack.time_end {
        return (stack.time_begin, stack.time_end);
    }
    let times = || curves(stack).flat_map(|curve| curve.keyframes.iter().map(|key| key.time));
    let (start, end) = (times().reduce(f64::min), times().reduce(f64::max));
    (start.unwrap_or(0.0), end.unwrap_or(0.0))
}

/// How a value gets from key to key. Of several curves, the latest in this order counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    #[default]
    Never,
    InSteps,
    Gradually,
}

fn change(property: &AnimProp) -> Change {
    let pairs = curves_of(property).flat_map(|curve| curve.keyframes.windows(2));
    let changes = pairs.map(|pair| match pair[0].interpolation {
        Interpolation::Cubic if pair[0].right.dy != 0.0 || pair[1].left.dy != 0.0 => {
            Change::Gradually
        }
        _ if pair[0].value == pair[1].value => Change::Never,
        Interpolation::ConstantPrev => Change::InSteps,
        _ => Change::Gradually,
    });
    changes.max().unwrap_or_default()
}

impl Curves for Stack {
    fn mark_steps(&self, joints: &mut [Stepped], scalars: &mut [bool]) {
        let (scene, parts) = &*self.shared;
        let mut of_joints = vec![[Change::Never; 3]; joints.len()];
        let mut of_channels = BTreeMap::new();
        for (driven, property) in properties(&scene.anim_stacks[self.index]) {
            let slot = match (driven, &*property.prop_name) {
                (Driven::BlendChannel(channel), _) => of_channels.entry(channel).or_default(),
                (Driven::Node(node), name) => {
                    let Some(joint) = parts.joints[node] else {
                        continue;
                    };
                    &mut of_joints[joint][match name {
                        "Lcl Rotation" | "PreRotation" | "PostRotation" | "RotationOrder" => 0,
                        "Lcl Scaling" => 2,
                        _ => 1,
                    }]
                }
            };
            *slot = change(property).max(*slot);
        }
        for (joint, &index) in parts.nodes.iter().enumerate() {
            let node = &scene.nodes[index];
            let [rotation, mut translation, mut scale] = of_joints[joint];
            // Turning or scaling about a pivot moves the joint too.
            let has = |name| {
                let pivot = node
                    .element
                    .props
                    .find_prop(name)
                    .map(|prop| prop.value_vec4);
                pivot.is_some_and(|at| [at.x, at.y, at.z] != [0.0; 3])
            };
            if has("RotationPivot") || has("ScalingPivot") || has("ScalingOffset") {
                translation = translation.max(rotation).max(scale);
            }
            // A scale that undoes its parent's changes when that one does.
            let parent = node
                .parent
                .as_ref()
                .and_then(|it| parts.joints[it.element.typed_id as usize]);
            if let Some(parent) =
                parent.filter(|_| node.inherit_mode == ufbx::InheritMode::IgnoreParentScale)
            {
                scale = scale.max(of_joints[parent][2]);
            }
            let tracks = [
                (rotation, Stepped::ROTATION),
                (translation, Stepped::TRANSLATION),
                (scale, Stepped::SCALE),
            ];
            for (_, track) in tracks.into_iter().filter(|(it, _)| *it == Change::InSteps) {
                joints[joint] = joints[joint] | track;
            }
        }
        for (is_stepped, channel) in scalars.iter_mut().zip(&parts.channels) {
            *is_stepped = of_channels.get(channel) == Some(&Change::InSteps);
        }
    }

    fn player<'a>(&'a self, rig: &'a Rig, length_scale: f64) -> Player<'a> {
        let (scene, parts) = &*self.shared;
        let anim = &scene.anim_stacks[self.index].anim;
        let mut baker = Baker::default();
        Box::new(move |time: Time, frame: &mut Frame| {
            // A step must not be missed because its sample's time was rounded down.
            let time = time.seconds();
            let near = self.keys[self.keys.partition_point(|&key| key < time - KEY_SLACK)..].iter();
            let time = near
                .take_while(|&&key| key <= time + KEY_SLACK)
                .last()
                .map_or(time, |&key| key);
            let about = |error: ImportError, name: &str| {
                error.about(format_args!("{} at {} s", quoted(name), time as f32))
            };
            baker.clear();
            for (joint, &index) in parts.nodes.iter().enumerate() {
                let node = &scene.nodes[index];
                let local = inherit::exact(&ufbx::evaluate_transform(anim, node, time));
                let (baked, is_sheared) = baker.next(rig.parents[joint], node.inherit_mode, local);
                let rounded = baked.round(length_scale);
                frame.pose[joint] =
                    rounded.map_err(|error| about(error, &rig.joint_names[joint]))?;
                frame.sheared = frame.sheared.or(is_sheared.then_some(joint));
            }
            for (track, &index) in parts.channels.iter().enumerate() {
                let weight = ufbx::evaluate_blend_weight(anim, &scene.blend_channels[index], time);
                let rounded = pose::round([weight]);
                [frame.scalars[track]] =
                    rounded.map_err(|error| about(error, &rig.scalar_names[track]))?;
            }
            Ok(())
        })
    }
}
