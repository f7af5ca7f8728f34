//! `boxbone inspect`.

pub mod pack;

use crate::discover::{self, STORED_ENDINGS};
use crate::length::{rounded, shortest_decimal};
use crate::modes::Named;
use crate::output::{Problems, Table, grouped, printable};
use crate::{listing, stored};
use anyhow::Result;
use boxbone::Stepped;
use boxbone::clip::{Axes, Clip, Names};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// .bxb and .bxp files, or folders of them
    #[arg(required = true, value_name = "CLIP")]
    clips: Vec<PathBuf>,
    /// List every joint and scalar track too
    #[arg(long)]
    tracks: bool,
    /// Print JSON, which always lists the tracks
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    let mut problems = Problems::default();
    let (mut objects, mut packs, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for file in discover::files(&args.clips, STORED_ENDINGS, &mut problems) {
        if stored::is_pack(&file.path) {
            let Some(pack) = problems.check(&file.path, stored::read_pack(&file.path)) else {
                continue;
            };
            let clips = pack::clips(&file.path, &pack, &mut problems);
            if args.json {
                packs.push(pack::object(&file.path, &pack));
                objects.extend(clips.iter().map(|clip| clip.object(&file.path)));
            } else {
                texts.push(pack::text(&file.path, &pack, &clips, args.tracks));
            }
            continue;
        }
        let shown = stored::read(&file.path).and_then(|bytes| {
            let clip = stored::open(&bytes, None)?;
            if args.json {
                objects.push(object(&file.path, &clip, &clip));
            } else {
                let tracks = if args.tracks {
                    track_tables(&clip)
                } else {
                    String::new()
                };
                texts.push(format!(
                    "{}\n{}{tracks}",
                    facts(&file.path, &clip),
                    byte_table(&stored::sections(&clip))
                ));
            }
            Ok(())
        });
        problems.check(&file.path, shown);
    }
    let json = json!({"clips": objects, "packs": packs});
    problems.finish(args.json.then_some(json), || texts.join("\n"))
}

struct Joint<'a> {
    name: Option<&'a str>,
    parent: Option<i32>,
    precision: f64,
    shell_distance: f64,
    stepped: Vec<&'static str>,
}

fn joints<'a>(clip: &'a Clip) -> impl Iterator<Item = Joint<'a>> {
    const TRACKS: [(Stepped, &str); 3] = [
        (Stepped::ROTATION, "rotation"),
        (Stepped::TRANSLATION, "translation"),
        (Stepped::SCALE, "scale"),
    ];
    let (mut names, mut parents) = (clip.joint_names(), clip.parents());
    let joints = clip.joint_tolerances().zip(clip.stepped());
    joints.map(move |((precision, shell_distance), stepped)| Joint {
        name: names.as_mut().and_then(Names::next),
        parent: parents.as_mut().and_then(Iterator::next),
        precision: shortest_decimal(precision),
        shell_distance: shortest_decimal(shell_distance),
        stepped: TRACKS
            .iter()
            .filter(|(track, _)| stepped.contains(*track))
            .map(|(_, name)| *name)
            .collect(),
    })
}

/// Each track's name, its precision, and whether it is stepped.
fn scalars<'a>(clip: &'a Clip) -> impl Iterator<Item = (Option<&'a str>, f64, bool)> {
    let mut names = clip.scalar_names();
    let tracks = clip
        .scalar_precisions()
        .map(shortest_decimal)
        .zip(clip.stepped_scalars());
    tracks
        .map(move |(precision, stepped)| (names.as_mut().and_then(Names::next), precision, stepped))
}

/// `as_stored` is the same clip, less what a pack holds for it.
fn object(path: &Path, clip: &Clip, as_stored: &Clip) -> Value {
    let info = clip.info();
    let sections = stored::sections(as_stored)
        .into_iter()
        .map(|part| (part.key.to_owned(), part.bytes.into()));
    let joints = joints(clip).map(|joint| {
        json!({
            "name": joint.name,
            "parent": joint.parent,
            "precision": joint.precision,
            "shell_distance": joint.shell_distance,
            "stepped": joint.stepped,
        })
    });
    let scalars = scalars(clip).map(|(name, precision, stepped)| {
        json!({
            "name": name,
            "precision": precision,
            "stepped": stepped,
        })
    });
    let markers = (clip.markers()).map(|it| json!({"name": it.name, "time": it.time}));
    json!({
        "clip": path.to_string_lossy(),
        "name": clip.name(),
        "format_version": info.format_version,
        "joint_count": info.joint_count,
        "scalar_count": info.scalar_count,
        "sample_count": info.sample_count,
        "sample_rate": info.sample_rate,
        "duration": info.duration,
        "looping": info.looping.word(),
        "axes": axes_object(info.axes),
        "scale_composition": info.scale_composition.word(),
        "additive": info.additive.map(Named::word),
        "needs_rest_pose": info.needs_rest_pose,
        "meters_per_unit": info.meters_per_unit.map(shortest_decimal),
        "precision": shortest_decimal(info.precision),
        "shell_distance": shortest_decimal(info.shell_distance),
        "promise": info.promise.word(),
        "between": stored::between(&info),
        "covers_mesh": info.covers_mesh,
        "knot_spacing": info.knot_spacing,
        "tracks": {
            "default": info.default_tracks,
            "constant": info.constant_tracks,
            "moving": info.moving_tracks,
            "raw": info.raw_tracks,
        },
        "bytes": as_stored.bytes().len(),
        "raw_bytes": stored::raw_bytes(clip),
        "sections": Map::from_iter(sections),
        "joints": Value::from_iter(joints),
        "scalars": Value::from_iter(scalars),
        "markers": Value::from_iter(markers),
    })
}

fn markers_text(clip: &Clip) -> String {
    let each = (clip.markers()).map(|it| format!("{} at {} s", it.name, rounded(it.time)));
    match clip.markers().len() {
        0 => "none".to_owned(),
        _ => Vec::from_iter(each).join(", "),
    }
}

fn facts(path: &Path, clip: &Clip) -> String {
    let (info, unit) = (clip.info(), stored::unit(clip));
    let (rate, duration) = (rounded(info.sample_rate), rounded(info.duration));
    let shared = (info.precision, info.shell_distance);
    let varies = clip.joint_tolerances().any(|own| own != shared);
    let [precision, shell] = [shared.0, shared.1].map(|length| unit.times(length.into()));
    let tracks = format!(
        "{} default, {} constant, {} moving, {} at full precision",
        info.default_tracks, info.constant_tracks, info.moving_tracks, info.raw_tracks
    );
    let mesh = if info.covers_mesh {
        "the mesh and "
    } else {
        ""
    };
    let between = stored::between(&info).map(|bound| unit.times(bound).to_string());
    let unstated = || "not stated; shown as metres".to_owned();
    let mut table = Table::new(["", ""]);
    for (label, value) in [
        ("name", clip.name().unwrap_or("(none)").to_owned()),
        ("format", info.format_version.to_string()),
        ("joints", info.joint_count.to_string()),
        ("joint tracks", tracks),
        ("scalar tracks", info.scalar_count.to_string()),
        (
            "samples",
            format!("{} at {rate} Hz, {duration} s", grouped(info.sample_count)),
        ),
        ("looping", info.looping.word().to_owned()),
        ("markers", markers_text(clip)),
        ("axes", axes_text(info.axes)),
        (
            "unit",
            info.meters_per_unit
                .map_or_else(unstated, |_| unit.unit_name()),
        ),
        (
            "precision",
            format!(
                "{precision} on {mesh}a shell of {shell}{}",
                if varies {
                    " (the tightest; joints differ)"
                } else {
                    ""
                }
            ),
        ),
        ("between samples", between.unwrap_or("no bound".to_owned())),
        (
            "scale composition",
            info.scale_composition.word().to_owned(),
        ),
        (
            "additive",
            info.additive.map_or("no", Named::word).to_owned(),
        ),
        (
            "rest pose",
            if info.needs_rest_pose {
                "needed"
            } else {
                "not needed"
            }
            .to_owned(),
        ),
        (
            "ratio",
            listing::ratio(stored::raw_bytes(clip), clip.bytes().len()),
        ),
    ] {
        table.push([label.to_owned(), value]);
    }
    format!("{}\n{table}", printable(&path.to_string_lossy()))
}

fn byte_table(sections: &[stored::Section]) -> Table<3> {
    let total = sections.iter().map(|part| part.bytes).sum();
    let parts = sections.iter().map(|part| (part.label, part.bytes));
    let mut table = Table::new(["section", ">bytes", ">share"]);
    for (label, bytes) in parts
        .filter(|&(_, bytes)| bytes > 0)
        .chain([("total", total)])
    {
        let share = format!("{:.1}%", 100.0 * bytes as f64 / total as f64);
        table.push([label.to_owned(), grouped(bytes), share]);
    }
    table
}

fn track_tables(clip: &Clip) -> String {
    let (info, unit) = (clip.info(), stored::unit(clip));
    let mut joint_table = Table::new([
        ">joint",
        "name",
        ">parent",
        ">precision, mm",
        ">shell, mm",
        "stepped",
    ]);
    for (index, joint) in joints(clip).enumerate() {
        joint_table.push([
            index.to_string(),
            joint.name.unwrap_or_default().to_owned(),
            joint
                .parent
                .map(|parent| parent.to_string())
                .unwrap_or_default(),
            unit.times(joint.precision).in_millimeters(),
            unit.times(joint.shell_distance).in_millimeters(),
            joint.stepped.join(", "),
        ]);
    }
    let mut scalar_table = Table::new([">scalar", "name", ">precision", "stepped"]);
    for (index, (name, precision, stepped)) in scalars(clip).enumerate() {
        let (name, stepped) = (name.unwrap_or_default(), if stepped { "yes" } else { "" });
        scalar_table.push([
            index.to_string(),
            name.into(),
            precision.to_string(),
            stepped.into(),
        ]);
    }
    let tables = [
        (info.joint_count, joint_table.to_string()),
        (info.scalar_count, scalar_table.to_string()),
    ];
    tables
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(_, table)| format!("\n{table}"))
        .collect()
}

fn axes_object(axes: Option<Axes>) -> Value {
    Value::from(axes.map(|axes| {
        json!({"up": axes.up().to_string(), "forward": axes.forward().to_string(), "left_handed": axes.is_left_handed()})
    }))
}

fn axes_text(axes: Option<Axes>) -> String {
    axes.map_or("not stated".to_owned(), |axes| axes.to_string())
}
