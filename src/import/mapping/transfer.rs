//! Where each of a skeleton's joints gets its transform, pose by pose.

use super::axes::{self, Turn};
use super::lengths::Fit;
use super::pairs::Pairs;
use super::scalars::Tracks;
use super::spaces::{self, Space};
use super::{mirror, warnings};
use crate::import::anatomy::parent;
use crate::import::contents::Contents;
use crate::import::take::Frame;
use crate::import::{Animation, ImportError, Options, carried, matrix, rest, unit};
use crate::{Aabb, Error, Stepped, Transform};
use glam::{DAffine3, DMat3};

pub(in crate::import) struct Mapping<'a> {
    pub(super) pairs: Pairs<'a>,
    pub(super) turn: Turn,
    /// These two are for each of the skeleton's joints.
    pub(super) spaces: Vec<Space>,
    links: Vec<Link>,
    pub(super) fit: Option<Fit>,
    tracks: Tracks,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// The file lacks it, so it rests.
    Missing,
    /// A joint of the file, which hangs from the same parent and in the same space. It may need a
    /// [`mirror::turn`] about an axis.
    Copied(usize, Option<usize>),
    /// A joint of the file that does not. It keeps its place in object space.
    Rehung,
}

impl<'a> Mapping<'a> {
    /// `file` is the file's own skeleton, and `first` the first pose of the take.
    pub(in crate::import) fn new(
        contents: &'a Contents,
        file: &Animation,
        first: &[Transform],
        skeleton: &Animation,
        options: &Options,
    ) -> Result<Box<Self>, ImportError> {
        let mut pairs = Pairs::new(contents, file, skeleton, options.length_scale)?;
        pairs.check_any_match()?;
        let turn = axes::choose(&pairs);
        let spaces = spaces::find(&pairs, &turn);
        let mut mapping = Box::new(Self {
            links: links(&pairs, &turn, &spaces, first)?,
            tracks: Tracks::new(&mut pairs, &contents.rig.scalars.constants),
            warnings: warnings::of_joints(&pairs, !options.prunes()),
            fit: None,
            pairs,
            turn,
            spaces,
        });
        mapping.check_axes(options)?;
        if !options.keep_bone_lengths {
            let (mut still, mut mapped) = (Frame::default(), Frame::default());
            still.pose.clone_from(&mapping.pairs.still);
            mapping.place(&still, &mut mapped)?;
            mapping.fit = Fit::new(&mapping.pairs, &mapping.spaces, &mapped.pose);
        }
        Ok(mapping)
    }

    fn check_axes(&mut self, options: &Options) -> Result<(), ImportError> {
        let skeleton = self.pairs.skeleton_name();
        if let Some([theirs, ours]) = self.turn.guess {
            self.warnings.push(format!(
                "it or {skeleton} states no axes; going by their joints, it is converted from {} up to {} up",
                theirs.up(),
                ours.up()
            ));
        }
        let Some(limbs) = axes::other_joint_axes(&self.pairs, &self.turn) else {
            return Ok(());
        };
        let cause = format!(
            "its joints have other axes than those of {skeleton}, since these bones point elsewhere: {limbs}"
        );
        if !options.keep_bone_lengths {
            let message = format!("{cause}; retarget it in an animation tool");
            return Err(ImportError::new(Error::InvalidArgument, message));
        }
        self.warnings
            .push(format!("{cause}; the skeleton's skin will not fit it"));
        Ok(())
    }

    /// Whether every track of the result follows one of the file's.
    pub(in crate::import) fn only_copies(&self) -> bool {
        !self.links.iter().any(|link| matches!(link, Link::Rehung))
    }

    /// Sets `mapped` to what `frame` is on the skeleton.
    pub(in crate::import) fn apply(
        &self,
        frame: &Frame,
        mapped: &mut Frame,
    ) -> Result<(), ImportError> {
        self.tracks.apply(&frame.scalars, &mut mapped.scalars);
        self.place(frame, mapped)?;
        self.fit
            .as_ref()
            .map_or(Ok(()), |fit| fit.apply(&mut mapped.pose))
    }

    /// The pose, in the skeleton's spaces but with the file's bone lengths.
    fn place(&self, frame: &Frame, mapped: &mut Frame) -> Result<(), ImportError> {
        mapped.shear.clear();
        mapped.pose.clone_from(&self.pairs.skeleton.rest_pose);
        for ((local, link), space) in mapped.pose.iter_mut().zip(&self.links).zip(&self.spaces) {
            if let Link::Copied(source, mirrored) = *link {
                *local = space.convert(&frame.pose[source])?;
                mirrored
                    .into_iter()
                    .for_each(|axis| mirror::turn(local, axis));
            }
        }
        if self.only_copies() && frame.shear.is_empty() {
            return Ok(());
        }
        self.rehang(frame, mapped)
    }

    /// Sets the joints that keep their place in object space, and the shear that the pose lacks.
    fn rehang(&self, frame: &Frame, mapped: &mut Frame) -> Result<(), ImportError> {
        let mut of_file = matrix::objects(&frame.pose, &self.pairs.file.parents);
        for (object, shear) in of_file.iter_mut().zip(&frame.shear) {
            let shear = DAffine3::from_cols_array_2d(shear);
            object.matrix3 += shear.matrix3;
            object.translation += shear.translation;
        }
        let (world, count) = (DAffine3::from_mat3(self.turn.world), mapped.pose.len());
        let (mut held, mut wanted) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (joint, local) in mapped.pose.iter_mut().enumerate() {
            let above = matrix::of_parent(&held, self.pairs.skeleton.parents[joint]);
            let object = self
                .pairs
                .source(joint)
                .map(|it| world * of_file[it] * self.spaces[joint].matrix());
            if let (Link::Rehung, Some(object)) = (self.links[joint], &object)
                && let Some(exact) = matrix::local_under(&above, object)
            {
                let rest = std::mem::replace(local, exact.round(1.0)?);
                mirror::axis(local.scale, rest.scale)
                    .into_iter()
                    .for_each(|axis| mirror::turn(local, axis));
            }
            held.push(above * matrix::compose(&(&*local).into()));
            wanted.push(object.unwrap_or(held[joint]));
        }
        let both = || wanted.iter().zip(&held);
        if let Some(joint) = both().position(|(wanted, held)| matrix::is_lost(wanted, held)) {
            mapped.sheared.get_or_insert(joint);
            mapped
                .shear
                .extend(both().map(|(wanted, held)| matrix::difference(wanted, held, 1.0)));
        }
        Ok(())
    }

    /// The skeleton's stepped tracks, from the file's. A rehung joint also moves with others.
    pub(in crate::import) fn stepped(
        &self,
        joints: &[Stepped],
        scalars: &[bool],
    ) -> (Vec<Stepped>, Vec<bool>) {
        let flags = self.links.iter().map(|link| match *link {
            Link::Copied(joint, _) => joints[joint],
            Link::Missing | Link::Rehung => Stepped::NONE,
        });
        (flags.collect(), self.tracks.stepped(scalars))
    }

    /// The skeleton at rest, as the file's animations have it, with the warnings on both.
    pub(in crate::import) fn at_rest(&self, options: &Options) -> Animation {
        let (file, skeleton) = (&self.pairs.file, &self.pairs.skeleton);
        let mut result = Animation {
            axes: self.turn.axes,
            meters_per_unit: file.meters_per_unit,
            precision: file.precision,
            object_shell: file.object_shell,
            warnings: [&file.warnings[..], &self.warnings].concat(),
            ..(**skeleton).clone()
        };
        if result.mesh_boxes.is_empty() && !file.mesh_boxes.is_empty() {
            let own = |(joint, space)| Some(mesh_box(file, self.pairs.source(joint)?, space));
            result.mesh_boxes = Vec::from_iter(
                self.spaces
                    .iter()
                    .enumerate()
                    .map(|it| own(it).unwrap_or_default()),
            );
        }
        result.warnings.extend(self.tracks.warning.clone());
        if let Some(fit) = &self.fit {
            result.warnings.push(fit.warning.clone());
            if fit.unit_factor != 1.0 {
                result.meters_per_unit = skeleton.meters_per_unit;
                rest::set_tolerances(&mut result, options, || {
                    unit::likely(
                        unit::size(&skeleton.rest_pose, &skeleton.parents),
                        unit::CENTIMETER,
                        1.0,
                    )
                });
            }
        }
        result
    }
}

/// The box of one of the file's joints, in the `space` that the skeleton has for it.
pub(super) fn mesh_box(file: &Animation, joint: usize, space: &Space) -> Aabb {
    let own = file.mesh_boxes.get(joint).copied().unwrap_or_default();
    carried::moved_box(&own, &space.matrix().inverse())
}

fn links(
    pairs: &Pairs,
    turn: &Turn,
    spaces: &[Space],
    first: &[Transform],
) -> Result<Vec<Link>, ImportError> {
    let skeleton = &pairs.skeleton;
    let mut links = vec![Link::Missing; spaces.len()];
    for (joint, source) in pairs.matched() {
        let space = spaces[joint];
        let is_in_same_space = match parent(&skeleton.parents, joint) {
            Some(above) => space == spaces[above] && space.turn == turn.joints,
            None => {
                space.scale == 1.0
                    && turn.world * space.turn == DMat3::IDENTITY
                    && space.turn == turn.joints
            }
        };
        links[joint] = Link::Rehung;
        if is_in_same_space && pairs.has_same_parent(joint, source) {
            // One choice for the whole take, so that a scale which passes through zero stays smooth.
            let scale = space.convert(&first[source])?.scale;
            links[joint] =
                Link::Copied(source, mirror::axis(scale, skeleton.rest_pose[joint].scale));
        }
    }
    Ok(links)
}
