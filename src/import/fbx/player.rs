//! A take's pose at any time.

use super::inherit::{self, Baker};
use super::layers::Mix;
use super::rig::Parts;
use super::track::{Change, Reading, Track};
use super::wiring::Driven;
use crate::Stepped;
use crate::import::ImportError;
use crate::import::error::quoted;
use crate::import::jumps::slack_at;
use crate::import::pose::{self, Exact};
use crate::import::take::{Curves, Frame, Player, Rig, Time};
use glam::DVec3;
use std::{collections::BTreeMap, sync::Arc};
use ufbx::{Anim, InheritMode, Node, SceneRoot};

pub(super) struct Stack {
    pub mix: Mix,
    /// The scene, which all of its takes share.
    pub shared: Arc<(SceneRoot, Parts)>,
    pub range: [f64; 2],
    /// The seconds in one of the file's frames.
    pub frame: f64,
    pub keys: Vec<f64>,
}

/// One node's tracks.
struct Moving<'a> {
    node: &'a Node,
    /// Its rotation, translation and scale.
    tracks: [Track<'a>; 3],
    pivots: Pivots,
    /// The last two times at which it was evaluated for a blend, with the results.
    known: [Option<(f64, Exact)>; 2],
}

/// A node's translation is a part of its own, plus `rotation * (fixed - scale * scaled)`.
#[derive(Clone, Copy, PartialEq, Default)]
struct Pivots {
    fixed: DVec3,
    scaled: DVec3,
}

impl Pivots {
    fn of(node: &Node) -> Self {
        let vector = |name| {
            let value = node
                .element
                .props
                .find_prop(name)
                .map(|prop| prop.value_vec4);
            value.map_or(DVec3::ZERO, |it| DVec3::new(it.x, it.y, it.z))
        };
        let scaled = vector("ScalingPivot");
        Self {
            fixed: vector("ScalingOffset") + scaled - vector("RotationPivot"),
            scaled,
        }
    }

    fn swing(self, local: &Exact) -> DVec3 {
        local.rotation * (self.fixed - local.scale * self.scaled)
    }
}

impl Moving<'_> {
    /// How its rotation, translation and scale change. Turning or scaling about a pivot moves it.
    fn changes(&self) -> [Change; 3] {
        let [rotation, mut translation, scale] = self.tracks.each_ref().map(|track| track.change);
        if self.pivots != Pivots::default() {
            translation = translation.max(rotation).max(scale);
        }
        [rotation, translation, scale]
    }

    fn at(&mut self, anim: &Anim, time: f64) -> Exact {
        let readings = self.tracks.each_ref().map(|track| track.reading(time));
        let mut moving = (0..3).filter(|&part| self.tracks[part].change != Change::Never);
        let usual = moving
            .next()
            .map_or(Reading::At(time), |part| readings[part]);
        if moving.all(|part| readings[part] == usual) {
            return self.read(anim, usual);
        }
        let [turned, moved, scaled] = readings.map(|reading| self.read(anim, reading));
        let mut local = Exact {
            rotation: turned.rotation,
            scale: scaled.scale,
            ..moved
        };
        local.translation += self.pivots.swing(&local) - self.pivots.swing(&moved);
        local
    }

    fn read(&mut self, anim: &Anim, reading: Reading) -> Exact {
        let evaluate = |time| inherit::exact(&ufbx::evaluate_transform(anim, self.node, time));
        let (times, share) = match reading {
            Reading::At(time) => return evaluate(time),
            Reading::Between(times, share) => (times, share),
        };
        let [from, to] = times.map(|time| {
            let known = self.known.iter().flatten().find(|(at, _)| *at == time);
            known.map_or_else(|| evaluate(time), |&(_, local)| local)
        });
        self.known = [Some((times[0], from)), Some((times[1], to))];
        // What a pivot adds to the translation follows the blended turn, and not a chord.
        let mut local = from.towards(&to, share);
        let chord = self.pivots.swing(&from).lerp(self.pivots.swing(&to), share);
        local.translation += self.pivots.swing(&local) - chord;
        local
    }
}

impl Stack {
    /// Those of each of the rig's nodes, and of each of its scalar tracks.
    fn tracks(&self) -> (Vec<Moving<'_>>, Vec<Track<'_>>) {
        let (scene, parts) = &*self.shared;
        let (mut of_nodes, mut of_scalars) = (
            BTreeMap::<_, [Track; 3]>::new(),
            BTreeMap::<_, Track>::new(),
        );
        for (driven, curve) in self.mix.curves(scene) {
            let track = match driven {
                Driven::Node(node, part) => &mut of_nodes.entry(node).or_default()[part as usize],
                scalar => of_scalars.entry(scalar).or_default(),
            };
            track.add(curve, self.range, self.frame);
        }
        let nodes = parts.nodes.iter().map(|part| Moving {
            node: &scene.nodes[part.index],
            tracks: of_nodes.remove(&part.index).unwrap_or_default(),
            pivots: Pivots::of(&scene.nodes[part.index]),
            known: [None; 2],
        });
        let scalar_tracks = parts.scalars.all.iter();
        let scalar_tracks =
            scalar_tracks.map(|source| of_scalars.get(&source.driven).cloned().unwrap_or_default());
        (nodes.collect(), scalar_tracks.collect())
    }

    /// For each node, how the scale that it undoes changes.
    fn undone(&self, nodes: &[Moving]) -> Vec<Change> {
        let (mut inherited, mut undone) = (Vec::<Change>::new(), Vec::new());
        for (part, moving) in self.shared.1.nodes.iter().zip(nodes) {
            let above = part
                .parent
                .map_or(Change::Never, |parent| inherited[parent]);
            let is_normal = moving.node.inherit_mode == InheritMode::Normal;
            undone.push(if is_normal { Change::Never } else { above });
            inherited.push(above.max(moving.tracks[2].change));
        }
        undone
    }

    /// A step must not be missed because its sample's time was rounded down.
    fn onto_key(&self, time: f64) -> f64 {
        let slack = slack_at(time);
        let near = self.keys[self.keys.partition_point(|&key| key < time - slack)..].iter();
        near.take_while(|&&key| key <= time + slack)
            .last()
            .map_or(time, |&key| key)
    }
}

impl Curves for Stack {
    fn mark_steps(&self, joints: &mut [Stepped], scalars: &mut [bool]) {
        let (nodes, scalar_tracks) = self.tracks();
        let flags = |changes: [Change; 3]| {
            let tracks =
                changes
                    .into_iter()
                    .zip([Stepped::ROTATION, Stepped::TRANSLATION, Stepped::SCALE]);
            let stepped = tracks.filter(|(change, _)| *change == Change::InSteps);
            stepped.fold(Stepped::NONE, |all, (_, track)| all | track)
        };
        for ((part, moving), undone) in self
            .shared
            .1
            .nodes
            .iter()
            .zip(&nodes)
            .zip(self.undone(&nodes))
        {
            let [rotation, translation, scale] = moving.changes();
            if part.has_helper {
                joints[part.joint - 1] = flags([Change::Never, translation, undone]);
            }
            joints[part.joint] = flags([rotation, translation, scale.max(undone)]);
        }
        for (is_stepped, track) in scalars.iter_mut().zip(scalar_tracks) {
            *is_stepped = track.change == Change::InSteps;
        }
    }

    fn is_straight(&self) -> bool {
        let (nodes, scalar_tracks) = self.tracks();
        let swings = |moving: &Moving| {
            moving.pivots != Pivots::default() && moving.tracks[0].change != Change::Never
        };
        let mut tracks = nodes
            .iter()
            .flat_map(|moving| &moving.tracks)
            .chain(&scalar_tracks);
        tracks.all(|track| track.is_straight(self.range))
            && !nodes.iter().any(swings)
            && self
                .undone(&nodes)
                .iter()
                .all(|&change| change == Change::Never)
    }

    fn overhead(&self) -> u64 {
        let (scene, parts) = &*self.shared;
        let tracks = parts.nodes.len() + parts.scalars.all.len();
        self.mix.overhead(tracks, scene)
    }

    fn player<'a>(&'a self, rig: &'a Rig, length_scale: f64) -> Player<'a> {
        let (scene, parts) = &*self.shared;
        let (anim, (mut nodes, scalar_tracks)) = (self.mix.anim(scene), self.tracks());
        let mut baker = Baker::default();
        Box::new(move |time: Time, frame: &mut Frame| {
            let time = self.onto_key(time.seconds());
            let about = |error: ImportError, name: &str| {
                error.about(format_args!("{} at {} s", quoted(name), time as f32))
            };
            baker.clear();
            let mut is_sheared = false;
            for (part, moving) in parts.nodes.iter().zip(&mut nodes) {
                let baked = baker.next(
                    part.parent,
                    moving.node.inherit_mode,
                    moving.at(anim, time),
                    part.has_helper,
                );
                let first = part.joint - usize::from(part.has_helper);
                for (joint, exact) in (first..).zip(baked.transforms()) {
                    let rounded = exact.round(length_scale);
                    frame.pose[joint] =
                        rounded.map_err(|error| about(error, &rig.joint_names[part.joint]))?;
                }
                frame.sheared = frame.sheared.or(baked.is_lost.then_some(part.joint));
                is_sheared |= baked.is_lost;
            }
            frame.shear.clear();
            if is_sheared {
                frame.shear.resize(frame.pose.len(), [[0.0; 3]; 4]);
                for (part, shear) in parts.nodes.iter().zip(baker.shear(length_scale)) {
                    frame.shear[part.joint] = shear;
                }
            }
            for (scalar, (source, track)) in
                parts.scalars.all.iter().zip(&scalar_tracks).enumerate()
            {
                let evaluate = |time| source.at(scene, &parts.wiring, anim, time);
                let value = match track.reading(time) {
                    Reading::At(time) => evaluate(time),
                    Reading::Between([from, to], share) => {
                        evaluate(from) * (1.0 - share) + evaluate(to) * share
                    }
                };
                [frame.scalars[scalar]] = pose::round([value])
                    .map_err(|error| about(error, &rig.scalars.names[scalar]))?;
            }
            Ok(())
        })
    }
}
