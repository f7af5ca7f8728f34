//! Finding the source of each clip in a pack.

use super::{Verdict, Verifier, is_settled, keep_closer};
use crate::discover::{self, Found, SOURCE_ENDINGS};
use crate::length::Length;
use crate::output::Problems;
use crate::pack::{names, skeleton};
use crate::source::{Reader, Source, Units};
use crate::stored::{self, Stored};
use anyhow::{Context, Result};
use boxbone::{Aabb, clip::Pack, import::Animation};
use rayon::prelude::*;
use std::{collections::HashMap, path::PathBuf, sync::Arc};

/// What came of each clip, with the path that messages give it.
pub fn verify(
    verifier: &Verifier,
    files: &[Found],
    sources: &[PathBuf],
    problems: &mut Problems,
) -> Vec<(PathBuf, Result<Verdict>)> {
    let wanted = &verifier.args.animation;
    let read = |file: &Found| {
        let pack = stored::read_pack(&file.path)?;
        Ok((names::select(&pack, wanted)?, pack))
    };
    let packs = files.iter().filter_map(|file| {
        let (chosen, pack) = problems.check(&file.path, read(file))?;
        Some((&*file.path, pack, chosen))
    });
    let packs = Vec::from_iter(packs);

    let rate = |pack: &Pack| Some(pack.clip_at(0).ok()?.info().sample_rate);
    let rate = packs.iter().find_map(|(_, pack, _)| rate(pack));
    let found = discover::files(sources, SOURCE_ENDINGS, problems);
    let opened = found
        .par_iter()
        .map(|file| verifier.reader.open(&file.path, rate));
    let opened = opened.collect::<Vec<_>>();
    let animated = Vec::from_iter(opened.iter().flatten());
    let models = found.iter().zip(&opened).map(|(file, opened)| {
        skeleton::model(
            &verifier.reader,
            &file.path,
            opened.as_ref().err()?,
            &animated,
        )
    });
    let models = Vec::from_iter(models);
    let all =
        found
            .iter()
            .zip(models)
            .zip(opened)
            .filter_map(|((file, model), opened)| match model {
                Some(model) => Some((model, true)),
                None => Some((file.check(opened, problems)?, false)),
            });
    let all: Vec<(Source, bool)> = all.collect();
    let sources = Vec::from_iter(all.iter().map(|(source, _)| source));
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (source, _) in all.iter().filter(|(_, is_model)| !is_model) {
        for name in names::possible(source) {
            by_name.entry(name).or_default().push(source);
        }
    }

    let mut results = Vec::new();
    for (path, pack, chosen) in &packs {
        let joints = joints_of(&verifier.reader, pack, &sources);
        let check = |index: usize, joints: &Option<Arc<Animation>>| {
            let name = pack.name(index).unwrap_or_default();
            let candidates = names::spellings(name).filter_map(|name| by_name.get(name));
            let mut stored = Stored::extract(pack, path, index)?;
            stored.skeleton.clone_from(joints);
            let mut verdict = verify_clip(verifier, &stored, candidates.flatten().copied())?;
            verdict.summary.bytes = pack.clip_at(index)?.bytes().len();
            Ok(verdict)
        };
        let first: Vec<Result<_>> = chosen
            .par_iter()
            .map(|&index| check(index, &joints))
            .collect();
        // A clip from a file with no mesh was made for that of the other sources.
        let meshed = joints.as_deref().cloned().map(|mut joints| {
            for verdict in first.iter().flatten() {
                widen(&mut joints.mesh_boxes, &verdict.mesh_boxes);
            }
            for (model, _) in all.iter().filter(|(_, is_model)| *is_model) {
                let boxes = mesh_of(
                    &verifier.reader,
                    model,
                    &joints,
                    units_of(&verifier.reader, pack),
                );
                widen(&mut joints.mesh_boxes, &boxes.unwrap_or_default());
            }
            Arc::new(joints)
        });
        let lacks_mesh = |it: &Verdict| it.summary.info.covers_mesh && it.mesh_boxes.is_empty();
        results.par_extend(chosen.par_iter().zip(first).map(|(&index, verdict)| {
            let verdict = match verdict {
                Ok(verdict) if lacks_mesh(&verdict) && meshed != joints => check(index, &meshed),
                verdict => verdict,
            };
            (
                stored::path_in(path, pack.name(index).unwrap_or_default()),
                verdict,
            )
        }));
    }
    results
}

fn units_of(reader: &Reader, pack: &Pack) -> Units {
    reader.units_for_stored(
        pack.meters_per_unit()
            .map_or(Length::METER, Length::from_stored),
    )
}

/// The pack's skeleton, with the mesh of `--skeleton`. Without its names, it is made again.
fn joints_of(reader: &Reader, pack: &Pack, sources: &[&Source]) -> Option<Arc<Animation>> {
    let units = units_of(reader, pack);
    let Some(mut joints) = stored::named_skeleton(pack) else {
        let unheard = &mut Problems::default();
        let again =
            (!sources.is_empty()).then(|| skeleton::of_sources(reader, sources, units, unheard));
        return again?.ok()?.map(Arc::new);
    };
    let given = reader.skeleton(units).ok().flatten();
    if let Some(given) = given.filter(|given| given.joint_names == joints.joint_names) {
        joints.mesh_boxes = given.mesh_boxes;
    }
    Some(Arc::new(joints))
}

/// A model's mesh on the pack's joints.
fn mesh_of(reader: &Reader, model: &Source, joints: &Animation, units: Units) -> Option<Vec<Aabb>> {
    let mut options = reader.whole(&model.file, units);
    options.skeleton = Some(Arc::new(joints.clone()));
    // A name is a pattern that matches itself, so the model's other joints are left out again.
    options.keep_joints.clone_from(&joints.joint_names);
    let united = model.file.united_skeleton(&options).ok()?;
    (united.joint_names == joints.joint_names).then_some(united.mesh_boxes)
}

/// Makes `boxes` hold the mesh of `other` too. Each is empty or has a box for each joint.
fn widen(boxes: &mut Vec<Aabb>, other: &[Aabb]) {
    let none = Aabb::default();
    boxes.resize(boxes.len().max(other.len()), none);
    for (own, other) in boxes.iter_mut().zip(other).filter(|it| *it.1 != none) {
        *own = if *own == none {
            *other
        } else {
            own.union(other)
        };
    }
}

fn verify_clip<'a>(
    verifier: &Verifier,
    stored: &Stored,
    candidates: impl Iterator<Item = &'a Source>,
) -> Result<Verdict> {
    let mut best = None;
    for source in candidates {
        keep_closer(&mut best, verifier.verify(stored, source));
        if is_settled(&best) {
            break;
        }
    }
    best.context("none of the sources has this animation")?
}
