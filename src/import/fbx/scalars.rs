//! The scalar tracks: blend shapes, and then the other numbers that change.

use super::nodes::{channels_of, name_of};
use super::wiring::{Driven, Number, Wiring};
use crate::import::scalar_tracks::{ScalarTracks, property_name};
use crate::import::{ImportError, error::quoted, text};
use std::collections::BTreeMap;
use ufbx::{Anim, Scene};

/// Where a scalar track's value is in the scene.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub driven: Driven,
    /// Of a vector.
    part: usize,
}

impl Source {
    pub(super) fn at(self, scene: &Scene, wiring: &Wiring, anim: &Anim, time: f64) -> f64 {
        match self.driven {
            Driven::BlendChannel(channel) => {
                ufbx::evaluate_blend_weight(anim, &scene.blend_channels[channel], time)
            }
            Driven::Number(number) => {
                let Number { element, name, .. } = &wiring.numbers[number];
                let value =
                    ufbx::evaluate_prop(anim, &scene.elements[*element], name, time).value_vec4;
                [value.x, value.y, value.z][self.part]
            }
            Driven::Node(..) => unreachable!("a transform is no scalar track"),
        }
    }
}

#[derive(Default)]
pub(super) struct Sources {
    /// For each scalar track.
    pub all: Vec<Source>,
    /// The first track of each mesh that has any, by its index in the scene.
    pub first_of_mesh: BTreeMap<u32, usize>,
}

/// Every blend shape of each mesh that has an animated one is a track, named `node/shape`. A
/// skeleton `wants_all`, since other files may animate any. `joints` has each node's, or else the
/// nearest above it.
pub(super) fn read(
    scene: &Scene,
    wiring: &Wiring,
    joints: &[Option<usize>],
    wants_all: bool,
    tracks: &mut ScalarTracks,
) -> Result<Sources, ImportError> {
    let mut is_wanted = vec![wants_all; scene.blend_channels.len()];
    for driven in wiring.all() {
        if let Driven::BlendChannel(channel) = driven {
            is_wanted[channel] = true;
        }
    }
    let mut sources = Sources::default();
    for mesh in scene.meshes.iter() {
        let node = mesh.element.instances.iter().next();
        let Some(node) =
            node.filter(|_| channels_of(mesh).any(|it| is_wanted[it.element.typed_id as usize]))
        else {
            continue;
        };
        sources
            .first_of_mesh
            .insert(mesh.element.typed_id, sources.all.len());
        // A skinned mesh does not follow its node.
        let joint =
            joints[node.element.typed_id as usize].filter(|_| mesh.skin_deformers.is_empty());
        for channel in channels_of(mesh) {
            let name = format!("{}/{}", name_of(node), text::name(&channel.element.name));
            tracks.add(name, channel.weight, joint, 1.0)?;
            let driven = Driven::BlendChannel(channel.element.typed_id as usize);
            sources.all.push(Source { driven, part: 0 });
        }
    }
    let name = |number: &Number, part| {
        let node = name_of(&scene.nodes[number.node]);
        property_name(&node, &text::name(&number.name), part, number.parts.len())
    };
    for (index, number) in wiring.numbers.iter().enumerate() {
        for (part, &[rest, span]) in number.parts.iter().enumerate() {
            let added = tracks.add(name(number, part), rest, joints[number.node], span);
            added.map_err(|error| error.about(quoted(&name(number, part))))?;
            let driven = Driven::Number(index);
            sources.all.push(Source { driven, part });
        }
    }
    for number in &wiring.constants {
        for (part, &[rest, _]) in number.parts.iter().enumerate() {
            tracks.add_constant(|| name(number, part), rest);
        }
    }
    Ok(sources)
}
