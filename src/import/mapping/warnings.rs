//! What the user should know of how a file's joints were mapped.

use super::pairs::Pairs;
use crate::import::anatomy::{self, parent};
use crate::import::error::listed;

/// Nothing is said of what changes no result: helper joints, the nodes that exporters wrap a rig
/// in, and a missing joint that is no part of the character.
pub(super) fn of_joints(pairs: &Pairs, wants_spare: bool) -> Vec<String> {
    let (skeleton, file) = (&pairs.skeleton, &pairs.file);
    let (body, tops, targets, wrappers) = (
        anatomy::body(skeleton),
        pairs.tops(),
        pairs.targets(),
        pairs.wrappers(),
    );
    // A file of scalar tracks alone lacks nothing.
    let missing = (0..body.len())
        .filter(|_| file.joint_count() > 0)
        .filter(|&joint| {
            body[joint] && pairs.source(joint).is_none() && !skeleton.is_helper(joint)
        });
    let spare = (0..targets.len()).filter(|&joint| {
        wants_spare && targets[joint].is_none() && !wrappers[joint] && !file.is_helper(joint)
    });
    let rehung = pairs.matched().filter(|&(joint, source)| {
        let has_helper = parent(&skeleton.parents, joint).is_some_and(|it| skeleton.is_helper(it))
            || parent(&file.parents, source).is_some_and(|it| file.is_helper(it));
        !(tops[joint] || has_helper || pairs.has_same_parent(joint, source))
    });
    let lists = [
        (
            "joints of the skeleton that are missing from the file stay at rest",
            listed(missing.map(|joint| &skeleton.joint_names[joint])),
        ),
        (
            "spare joints, which the skeleton lacks, are left out",
            listed(spare.map(|joint| &file.joint_names[joint])),
        ),
        (
            "joints with another parent in the skeleton keep their place in object space",
            listed(rehung.map(|(joint, _)| &skeleton.joint_names[joint])),
        ),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists
        .map(|(what, names)| format!("{what}: {names}"))
        .collect()
}
