//! What `inspect` shows of a pack.

use super::{byte_table, track_tables};
use crate::length::{Length, rounded, shortest_decimal};
use crate::modes::Named;
use crate::output::{Problems, Table, grouped, printable};
use crate::stored::{self, Section};
use boxbone::clip::{Clip, PACK_FORMAT_VERSION, Pack};
use serde_json::{Value, json};
use std::path::Path;

pub struct Member<'a> {
    name: &'a str,
    as_stored: Clip<'a>,
    /// With its name, parents and joint names.
    whole: Clip<'a>,
}

impl Member<'_> {
    pub fn object(&self, pack: &Path) -> Value {
        let path = stored::path_in(pack, self.name);
        super::object(&path, &self.whole, &self.as_stored)
    }
}

/// The clips that open. The others are noted as errors.
pub fn clips<'a>(path: &Path, pack: &'a Pack, problems: &mut Problems) -> Vec<Member<'a>> {
    let members = pack.names().enumerate().filter_map(|(index, name)| {
        let member = pack.clip_at(index).and_then(|as_stored| {
            Ok(Member {
                name,
                as_stored,
                whole: pack.extract(index)?,
            })
        });
        problems.check(path, member.map_err(|error| stored::name_clip(pack, error)))
    });
    members.collect()
}

pub fn object(path: &Path, pack: &Pack) -> Value {
    let skeleton = pack.skeleton();
    json!({
        "pack": path.to_string_lossy(),
        "format_version": PACK_FORMAT_VERSION,
        "bytes": pack.bytes().len(),
        "meters_per_unit": pack.meters_per_unit().map(shortest_decimal),
        "names": Value::from_iter(pack.names()),
        "joint_count": skeleton.joint_count(),
        "joint_names": skeleton.joint_names().map(Value::from_iter),
        "parents": skeleton.parents(),
        "skin_joints": skeleton.skin_joints(),
        "skins": Value::from_iter(skeleton.skins().map(|skin| json!({"name": skin.name, "joints": skin.joints}))),
        "scalar_names": skeleton.scalar_names().map(Value::from_iter),
        "axes": super::axes_object(skeleton.axes()),
    })
}

pub fn text(path: &Path, pack: &Pack, clips: &[Member], lists_tracks: bool) -> String {
    let skeleton = pack.skeleton();
    let unit = pack.meters_per_unit().map(Length::from_stored);
    let mut facts = Table::new(["", ""]);
    for (label, value) in [
        ("pack format", PACK_FORMAT_VERSION.to_string()),
        ("clips", grouped(pack.clip_count())),
        ("joints", skeleton.joint_count().to_string()),
        (
            "skinning matrices",
            skeleton.skin_joints().len().to_string(),
        ),
        ("skins", skeleton.skins().len().to_string()),
        ("scalar tracks", skeleton.scalar_count().to_string()),
        ("axes", super::axes_text(skeleton.axes())),
        (
            "unit",
            unit.map_or("not stated".to_owned(), Length::unit_name),
        ),
    ] {
        facts.push([label.to_owned(), value]);
    }
    let mut text = format!(
        "{}\n{facts}\n{}\n{}",
        printable(&path.to_string_lossy()),
        clip_table(clips),
        byte_table(&sections(pack, clips))
    );
    for clip in clips.iter().filter(|_| lists_tracks) {
        let (name, markers) = (
            printable(clip.name),
            printable(&super::markers_text(&clip.whole)),
        );
        text += &format!(
            "\n{name}\nmarkers: {markers}\n{}",
            track_tables(&clip.whole)
        );
    }
    text
}

fn clip_table(clips: &[Member]) -> Table<9> {
    let mut table = Table::new([
        "clip",
        ">samples",
        ">Hz",
        ">seconds",
        "looping",
        "additive",
        ">scalars",
        ">precision",
        ">bytes",
    ]);
    for clip in clips {
        let (info, unit) = (clip.whole.info(), stored::unit(&clip.whole));
        table.push([
            clip.name.to_owned(),
            grouped(info.sample_count),
            rounded(info.sample_rate).to_string(),
            rounded(info.duration).to_string(),
            info.looping.word().to_owned(),
            info.additive.map_or("no", Named::word).to_owned(),
            info.scalar_count.to_string(),
            unit.times(info.precision.into()).to_string(),
            grouped(clip.as_stored.bytes().len()),
        ]);
    }
    table
}

/// The sums over the clips, after whatever else the pack has.
fn sections(pack: &Pack, clips: &[Member]) -> Vec<Section> {
    let each = clips.iter().map(|clip| stored::sections(&clip.as_stored));
    let sums = each.reduce(|mut sums, more| {
        let pairs = sums.iter_mut().zip(more);
        pairs.for_each(|(sum, section)| sum.bytes += section.bytes);
        sums
    });
    let sums = sums.unwrap_or_default();
    let head = Section {
        key: "head",
        label: match clips.len() == pack.clip_count() {
            true => "skeleton and list of clips",
            false => "skeleton, list of clips, and damaged clips",
        },
        bytes: pack.bytes().len() - sums.iter().map(|sum| sum.bytes).sum::<usize>(),
    };
    [head].into_iter().chain(sums).collect()
}
