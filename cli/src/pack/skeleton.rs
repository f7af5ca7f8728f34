//! The one skeleton that a pack's clips share.

use crate::discover::is_no_animation;
use crate::output::Problems;
use crate::source::{Reader, Source, Units};
use anyhow::{Context, Result, anyhow};
use boxbone::clip::{self, Skeleton, SkeletonOptions};
use boxbone::import::{Animation, Options};
use std::{path::Path, sync::Arc};

/// That of `--skeleton`, with the scalar tracks of all the sources. Or else the union of their
/// skeletons. It is `None` once the problems are noted. There must be a source.
pub fn of_sources(
    reader: &Reader,
    sources: &[&Source],
    units: Units,
    problems: &mut Problems,
) -> Result<Option<Animation>> {
    let errors = problems.errors.len();
    let mut unite = |skeleton: Animation, source: &Source, mut options: Options| {
        let skeleton = options.skeleton.insert(Arc::new(skeleton)).clone();
        let united = source.file.united_skeleton(&options).map_err(Into::into);
        problems
            .check(&source.path, united)
            .unwrap_or_else(|| (*skeleton).clone())
    };
    let whole = |source: &Source| reader.whole(&source.file, units);
    if let Some(mut given) = reader.skeleton(units)? {
        for source in sources {
            let united = unite(given.clone(), source, whole(source));
            take_scalars(&mut given, united);
        }
        return Ok((problems.errors.len() == errors).then_some(given));
    }

    let own = sources
        .iter()
        .map(|source| source.file.skeleton(&whole(source)));
    let mut own = own.collect::<Result<Vec<_>, _>>()?;
    let has_skin = |it: &Animation| it.skins.iter().any(|skin| !skin.joints.is_empty());
    let first = own
        .iter()
        .position(has_skin)
        .or(own.iter().position(|it| it.joint_count() > 0));
    let first = first.unwrap_or(0);
    let holds_all = |&at: &usize| {
        let mut missing = sources
            .iter()
            .map(|source| source.file.bones_missing_from(&own[at]));
        missing.all(|names| names.is_ok_and(|names| names.is_empty()))
    };
    let Some(fullest) = [first].into_iter().chain(0..own.len()).find(holds_all) else {
        refuse_others(sources, sources[first], &own[first], problems)?;
        return Ok(None);
    };
    let known = own[first].warnings.len();
    let mut united = units.stated_in(own.swap_remove(first));
    let others = (0..sources.len()).filter(|&at| at != fullest);
    for at in [fullest]
        .into_iter()
        .chain(others)
        .filter(|&at| at != first)
    {
        united = unite(united, sources[at], whole(sources[at]));
    }
    // Its own file adds nothing to it, but leaves out the joints that are not to be kept.
    let united = unite(united, sources[first], reader.pruned(whole(sources[first])));
    for warning in united.warnings.iter().skip(known) {
        problems.warn(&sources[first].path, warning);
    }
    Ok((problems.errors.len() == errors).then_some(united))
}

/// A file that gave `error` for having no animation, if it has a skin of the same character as one
/// of the `animated` sources.
pub fn model(
    reader: &Reader,
    path: &Path,
    error: &anyhow::Error,
    animated: &[&Source],
) -> Option<Source> {
    let model = is_no_animation(error).then(|| reader.open_model(path))??;
    animated
        .iter()
        .any(|source| is_same_character(source, &model))
        .then_some(model)
}

/// Whether the bones of one are all among the other's joints.
fn is_same_character(a: &Source, b: &Source) -> bool {
    let is_among = |part: &Source, whole: &Source| {
        let skeleton = whole.file.skeleton(&Options::default());
        skeleton
            .and_then(|it| part.file.bones_missing_from(&it))
            .is_ok_and(|names| names.is_empty())
    };
    is_among(a, b) || is_among(b, a)
}

fn refuse_others(
    sources: &[&Source],
    first: &Source,
    skeleton: &Animation,
    problems: &mut Problems,
) -> Result<()> {
    /// The most joints that a message names.
    const SHOWN: usize = 6;
    for source in sources {
        let names = source.file.bones_missing_from(skeleton)?;
        if !names.is_empty() {
            let error = anyhow!(
                "it is on a different skeleton from {}, which lacks its {}{}; no source has the \
                 bones of them all, so bring every clip to one with --skeleton FILE",
                first.path.display(),
                Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("{name:?}"))).join(", "),
                if names.len() > SHOWN { " and more" } else { "" },
            );
            problems.fail(&source.path, &error);
        }
    }
    Ok(())
}

/// `united` has the joints of `skeleton` in their order, and perhaps others. A track of one of
/// those goes to the nearest joint above it.
fn take_scalars(skeleton: &mut Animation, united: Animation) {
    let (mut own, mut nearest) = ((0..).zip(&skeleton.joint_names).peekable(), Vec::new());
    for (name, &parent) in united.joint_names.iter().zip(&united.parents) {
        let above = usize::try_from(parent).map_or(-1, |parent| nearest[parent]);
        nearest.push(own.next_if(|it| it.1 == name).map_or(above, |it| it.0));
    }
    let joints = united
        .scalar_joints
        .iter()
        .map(|&it| usize::try_from(it).map_or(-1, |it| nearest[it]));
    skeleton.scalar_joints = joints.collect();
    (skeleton.scalar_names, skeleton.rest_scalars) = (united.scalar_names, united.rest_scalars);
}

/// It has every skin, and gives the matrices of the one with this name or index, or else the first.
pub fn build(joints: &Animation, wanted: Option<&str>, has_names: bool) -> Result<Skeleton> {
    let [joint_names, scalar_names] = [&joints.joint_names, &joints.scalar_names]
        .map(|names| Vec::from_iter(names.iter().filter(|_| has_names).map(String::as_str)));
    let skins = Vec::from_iter(joints.skins.iter().map(clip::Skin::from));
    let mut options = SkeletonOptions::default();
    (options.rest_pose, options.joint_names) = (&joints.rest_pose, &joint_names);
    (options.skins, options.axes, options.scalar_names) = (&skins, joints.axes, &scalar_names);
    (options.rest_scalars, options.scalar_joints) = (&joints.rest_scalars, &joints.scalar_joints);
    if let Some(wanted) = wanted {
        let named = skins.iter().find(|skin| skin.name == wanted);
        let skin = named.or_else(|| skins.get(wanted.parse::<usize>().ok()?));
        let names = Vec::from_iter(skins.iter().map(|skin| skin.name));
        let skin =
            skin.with_context(|| format!("there is no skin {wanted:?}; the skins are {names:?}"))?;
        (options.skin_joints, options.inverse_binds) = (skin.joints, skin.inverse_binds);
    }
    Ok(Skeleton::new(&joints.parents, &options)?)
}
