//! Which name in a file stands for which in a skeleton.

use crate::import::anatomy;
use std::collections::{BTreeMap, VecDeque};

/// In fifths: how many of a character's joints must share a prefix. Exporters add a few of their own.
const SHARING: usize = 4;
/// The most ways of cutting that prefix that are tried.
const CUTS: usize = 4;

/// A hierarchy's names.
#[derive(Clone, Copy)]
pub(super) struct Joints<'a> {
    pub names: &'a [String],
    pub parents: &'a [i32],
    /// For each joint, whether it is part of the character.
    pub body: &'a [bool],
}

pub(super) struct Matches {
    /// For each of the skeleton's names, the file's.
    pub sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    /// The skeleton's and the file's, where joints matched only without them.
    prefixes: [String; 2],
}

impl Matches {
    /// Names match as they are; then without their namespaces, so that `mixamorig:Hips` finds
    /// `Hips`; then also without the case, spaces and underscores that exporters change; and then
    /// without a prefix that the joints share. Repeated names go by their parent's, or by order.
    pub(super) fn of_joints(skeleton: Joints, file: Joints) -> Self {
        let (both, mut matches) = (
            [skeleton, file],
            Self::new(skeleton.names.len(), file.names.len()),
        );
        matches.add(|side, at| {
            let Joints { names, parents, .. } = both[side];
            (
                &names[at],
                anatomy::parent(parents, at).map(|it| &names[it]),
            )
        });
        matches.add(|side, at| &both[side].names[at]);
        matches.add(|side, at| bare(&both[side].names[at]));
        matches.add(|side, at| loose(&both[side].names[at]));
        let mut best: Option<Self> = None;
        for ours in prefixes(skeleton) {
            for theirs in prefixes(file) {
                let mut trial = Self {
                    sources: matches.sources.clone(),
                    is_taken: matches.is_taken.clone(),
                    prefixes: [ours, theirs].map(str::to_owned),
                };
                trial.add(|side, at| loose(without(&both[side].names[at], [ours, theirs][side])));
                if trial.count() > best.as_ref().unwrap_or(&matches).count() {
                    best = Some(trial);
                }
            }
        }
        best.unwrap_or(matches)
    }

    /// For each of the skeleton's scalar tracks, the file's. Both halves of `node/target` match as
    /// these joints did, and a target also without the `deformer.` that Maya puts before it.
    pub(super) fn of_scalars(&self, skeleton: &[String], file: &[String]) -> Vec<Option<usize>> {
        let renamed = Vec::from_iter(file.iter().map(|name| self.track_in_skeleton(name)));
        let (both, mut matches) = ([skeleton, &renamed], Self::new(skeleton.len(), file.len()));
        matches.add(|side, at| &[skeleton, file][side][at]);
        matches.add(|side, at| &both[side][at]);
        for shortened in [None, Some(0), Some(1)] {
            matches.add(|side, at| {
                let (node, target) = both[side][at]
                    .rsplit_once('/')
                    .unwrap_or(("", &both[side][at]));
                let short = target.split_once('.').filter(|_| shortened == Some(side));
                [loose(node), loose(short.map_or(target, |(_, short)| short))]
            });
        }
        matches.sources
    }

    /// The name of one of the file's nodes, with the skeleton's prefix in place of its own.
    pub(super) fn in_skeleton(&self, name: &str) -> String {
        let [ours, theirs] = &self.prefixes;
        match name.strip_prefix(theirs) {
            Some(rest) if ours != theirs => format!("{ours}{}", bare(rest)),
            _ => name.to_owned(),
        }
    }

    pub(super) fn track_in_skeleton(&self, name: &str) -> String {
        let (node, target) = name.split_at(name.rfind('/').unwrap_or(name.len()));
        self.in_skeleton(node) + target
    }

    fn new(wanted: usize, offered: usize) -> Self {
        Self {
            sources: vec![None; wanted],
            is_taken: vec![false; offered],
            prefixes: Default::default(),
        }
    }

    fn count(&self) -> usize {
        self.sources.iter().flatten().count()
    }

    /// Pairs off, in order, the names that are left and have equal keys. `key` takes 0 for the
    /// skeleton or 1 for the file, and an index.
    fn add<Key: Ord>(&mut self, key: impl Fn(usize, usize) -> Key) {
        let mut free: BTreeMap<Key, VecDeque<usize>> = BTreeMap::new();
        for index in (0..self.is_taken.len()).filter(|&at| !self.is_taken[at]) {
            free.entry(key(1, index)).or_default().push_back(index);
        }
        for (index, found) in self.sources.iter_mut().enumerate() {
            if found.is_none() {
                *found = free.get_mut(&key(0, index)).and_then(VecDeque::pop_front);
                found.iter().for_each(|&index| self.is_taken[index] = true);
            }
        }
    }
}

fn bare(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

fn loose(name: &str) -> String {
    bare(name).replace([' ', '_'], "").to_lowercase()
}

/// A number alone is no name, or `Tail1` would be `Spine1`.
fn without<'a>(name: &'a str, prefix: &str) -> &'a str {
    let rest = name.strip_prefix(prefix).filter(|_| !prefix.is_empty());
    let rest = rest.map(|rest| rest.trim_start_matches(|letter: char| !letter.is_alphanumeric()));
    rest.filter(|rest| !rest.starts_with(char::is_numeric))
        .unwrap_or(name)
}

/// No prefix, and then the ways to read one from what the character's joints start with. That may
/// run on into their own names, as it does for `rig_Hips` and `rig_Head`.
fn prefixes<'a>(joints: Joints<'a>) -> Vec<&'a str> {
    let names = joints.names.iter().zip(joints.body);
    let mut names = Vec::from_iter(names.filter(|it| *it.1).map(|it| it.0.as_str()));
    names.sort_unstable();
    let sharing = (names.len() * SHARING).div_ceil(5).max(1);
    let common = names.windows(sharing).map(|run| {
        let (first, last) = (run[0], run[sharing - 1]);
        let same = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b);
        &first[..first.floor_char_boundary(same.count())]
    });
    let shared = common.max_by_key(|it| it.len()).unwrap_or_default();
    let letters = shared.chars().zip(shared.char_indices().skip(1));
    let starts_word = |before: char, letter: char| {
        letter.is_alphabetic()
            && (!before.is_alphabetic() || (!before.is_uppercase() && letter.is_uppercase()))
    };
    let cuts = letters.filter(|&(before, (_, letter))| starts_word(before, letter));
    let mut cuts = Vec::from_iter(cuts.map(|(_, (at, _))| &shared[..at]));
    cuts.extend(Some(shared).filter(|shared| names.len() > 1 && shared.len() > 1));
    cuts.drain(..cuts.len().saturating_sub(CUTS));
    cuts.insert(0, "");
    cuts
}
