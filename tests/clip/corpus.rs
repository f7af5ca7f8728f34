//! The reference corpus, in centimetres, as its table of ACL's results lists it.

use boxbone::Transform;
use boxbone::clip::{Options, RawClip};
use boxbone::import::{self, Animation};
use std::{collections::HashMap, env, fs, path::PathBuf};

pub const SETS: [&str; 3] = ["mocap120", "mocap30", "game"];

pub struct Entry {
    pub set: &'static str,
    pub name: String,
    pub parents: Vec<i32>,
    pub poses: Vec<Transform>,
    pub rest_pose: Vec<Transform>,
    pub rate: f64,
    /// At 0.01 cm.
    pub acl_bytes: usize,
}

impl Entry {
    pub fn samples(&self) -> usize {
        self.poses.len() / self.parents.len()
    }

    pub fn raw(&self) -> RawClip<'_> {
        RawClip::new(&self.poses, &self.parents, self.samples(), self.rate)
    }
}

/// A shell of 3 cm.
pub fn options(precision: f32) -> Options<'static> {
    let mut options = Options::default();
    (options.precision, options.shell_distance) = (precision, 3.0);
    options
}

/// At least one entry of each set, or `None`, after saying so, when `BOXBONE_CORPUS` is unset.
pub fn load() -> Option<Vec<Entry>> {
    let Some(folder) = env::var_os("BOXBONE_CORPUS").map(PathBuf::from) else {
        eprintln!("BOXBONE_CORPUS is not set");
        return None;
    };
    let table = fs::read_to_string(folder.join("acl-2.1.0.tsv")).unwrap();
    let mut files: HashMap<&str, Vec<Animation>> = HashMap::new();
    let mut entries = Vec::new();
    for row in table.lines().skip(1) {
        let row: Vec<&str> = row.split('\t').collect();
        let [set, source, name, joints, samples, "0.01", bytes, ..] = row[..] else {
            continue;
        };
        let animations = files.entry(source).or_insert_with(|| {
            let mut options = import::Options::default();
            options.between = Some(f64::INFINITY);
            (options.length_scale, options.sample_rate) = match source {
                _ if source.starts_with("game/") => (100.0, Some(30.0)),
                _ if source.starts_with("mocap/cmu") => (2.54 / 0.45, None),
                _ => (1.0, None),
            };
            import::load(folder.join(source), &options).unwrap()
        });
        let animation = match name.strip_prefix('#') {
            Some(index) => &animations[index.parse::<usize>().unwrap()],
            None => animations
                .iter()
                .find(|animation| animation.name == name)
                .unwrap(),
        };
        let every = if set == "mocap30" { 4 } else { 1 };
        let entry = Entry {
            set: SETS.into_iter().find(|&known| known == set).unwrap(),
            name: format!("{source} {name}"),
            parents: animation.parents.clone(),
            poses: animation
                .poses
                .chunks(animation.joint_count())
                .step_by(every)
                .flatten()
                .copied()
                .collect(),
            rest_pose: animation.rest_pose.clone(),
            rate: animation.sample_rate / every as f64,
            acl_bytes: bytes.parse().unwrap(),
        };
        assert_eq!(
            [entry.parents.len(), entry.samples()],
            [joints, samples].map(|count| count.parse::<usize>().unwrap())
        );
        entries.push(entry);
    }
    for set in SETS {
        assert!(
            entries.iter().any(|entry| entry.set == set),
            "the table has no {set} clip at 0.01 cm"
        );
    }
    Some(entries)
}
