//! A mesh's vertices, and the joints that they are weighted to.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, Extensions, List, Whole};
use crate::import::carried::{Carried, Extent};
use crate::import::scalar_tracks::{Influences, Moved};
use crate::import::{ImportError, limits};
use glam::DVec3;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Its vertices are not decoded, so the bounds that their accessors state stand for them.
const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(default)]
    pub primitives: List<Primitive>,
    #[serde(default)]
    pub weights: List<f32>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    #[serde(default)]
    attributes: BTreeMap<String, Whole>,
    #[serde(default)]
    targets: List<Target>,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Deserialize)]
struct Target {
    #[serde(rename = "POSITION")]
    position: Option<Whole>,
}

impl Mesh {
    pub(super) fn parse(json: &RawValue) -> Result<Self, ImportError> {
        let mesh: Self = serde_json::from_str(json.get())
            .map_err(|_| ImportError::invalid("its primitives or weights are malformed"))?;
        mesh.primitives.check("its primitives")?;
        mesh.weights.check("its weights")?;
        mesh.primitives
            .iter()
            .try_for_each(|it| it.targets.check("its targets"))?;
        Ok(mesh)
    }
}

/// Where a mesh's data is.
#[derive(Clone, Copy)]
pub(super) struct Store<'a> {
    pub document: &'a Document<'a>,
    pub buffers: &'a Buffers<'a>,
}

impl Store<'_> {
    /// Counts its elements against the limit first.
    pub(super) fn open(
        self,
        index: Whole,
        width: usize,
        carried: &mut Carried,
    ) -> Result<Accessor, ImportError> {
        carried.admit(
            self.document
                .accessors
                .find(index, "accessor")?
                .count
                .wide(),
        )?;
        Accessor::of_any_numbers(self.document, self.buffers, index, width)
    }

    /// The two corners that an accessor states.
    fn corners(self, index: Whole, carried: &mut Carried) -> Result<[DVec3; 2], ImportError> {
        carried.admit(1)?;
        let accessor = Accessor::of_any_numbers(self.document, self.buffers, index, 3)?;
        let source = self.document.accessors.find(index, "accessor")?;
        let corner = |json: &Option<Box<RawValue>>| {
            let stored: [f64; 3] = serde_json::from_str(json.as_ref()?.get()).ok()?;
            Some(DVec3::from(stored.map(|part| accessor.meaning(part))))
        };
        let corners = corner(&source.min)
            .zip(corner(&source.max))
            .map(<[_; 2]>::from);
        corners.ok_or_else(|| {
            ImportError::invalid("it is compressed with Draco, and states no bounds")
        })
    }
}

impl Primitive {
    fn is_compressed(&self) -> bool {
        self.extensions.by_name().contains_key(DRACO)
    }

    /// Each vertex, widened by the morph targets. `weights` gives the range of a target's weight.
    /// A compressed primitive has one extent, which holds all of its vertices.
    pub(super) fn vertices(
        &self,
        store: Store,
        weights: &dyn Fn(usize) -> [f64; 2],
        carried: &mut Carried,
    ) -> Result<Vec<Extent>, ImportError> {
        store.buffers.required.check(&self.extensions)?;
        let Some(&index) = self.attributes.get("POSITION") else {
            return Ok(Vec::new());
        };
        let targets = self.targets.iter().enumerate();
        let targets = targets.filter_map(|(target, it)| Some((it.position?, weights(target))));
        if self.is_compressed() {
            let [low, high] = store.corners(index, carried)?;
            let mut whole = Extent::point(low).union(Extent::point(high));
            for (index, weights) in targets {
                for offset in store.corners(index, carried)? {
                    whole.widen(offset, weights);
                }
            }
            return Ok(vec![whole]);
        }
        limits::MESH.check(
            store
                .document
                .accessors
                .find(index, "accessor")?
                .count
                .wide(),
        )?;
        let positions = store.open(index, 3, carried)?;
        let mut vertices = limits::with_room(positions.count)?;
        vertices.extend((0..positions.count).map(|at| Extent::point(positions.get(at).into())));
        for (index, weights) in targets {
            let offsets = store.open(index, 3, carried)?;
            for (at, vertex) in vertices.iter_mut().enumerate().take(offsets.count) {
                vertex.widen(offsets.get(at).into(), weights);
            }
        }
        Ok(vertices)
    }

    /// Adds what each morph target moves to its entry in `moved`. Call [`Self::vertices`] first,
    /// which counts this work against the limit.
    pub(super) fn add_moved(
        &self,
        store: Store,
        influences: &Influences,
        moved: &mut [Moved],
    ) -> Result<(), ImportError> {
        let has_vertices = self.attributes.contains_key("POSITION") && !self.is_compressed();
        for (target, moved) in self.targets.iter().zip(moved).filter(|_| has_vertices) {
            if let Some(index) = target.position {
                let offsets = Accessor::of_any_numbers(store.document, store.buffers, index, 3)?;
                for vertex in 0..offsets.count {
                    moved.add(
                        influences,
                        vertex,
                        DVec3::from(offsets.get(vertex)).length(),
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether its vertices name joints.
    pub(super) fn is_weighted(&self) -> bool {
        self.attributes.contains_key("JOINTS_0")
    }

    /// Gives `visit` each of the primitive's `count` vertices with each of the skin's `joints` that
    /// has a share in it, and that share. Any joint may have one in a compressed primitive.
    pub(super) fn for_each_weight(
        &self,
        store: Store,
        [count, joints]: [usize; 2],
        carried: &mut Carried,
        mut visit: impl FnMut(&mut Carried, usize, usize, f64) -> Result<(), ImportError>,
    ) -> Result<(), ImportError> {
        if self.is_compressed() {
            carried.admit(joints as u64)?;
            return (0..joints * count).try_for_each(|joint| visit(carried, 0, joint, 0.0));
        }
        let attribute =
            |name: &str, set: usize| self.attributes.get(&format!("{name}_{set}")).copied();
        for (set, named) in (0..).map_while(|set| Some((set, attribute("JOINTS", set)?))) {
            let missing =
                || ImportError::invalid(format!("it has JOINTS_{set} but no WEIGHTS_{set}"));
            let named = store.open(named, 4, carried)?;
            let weights = Accessor::of_any_numbers(
                store.document,
                store.buffers,
                attribute("WEIGHTS", set).ok_or_else(missing)?,
                4,
            )?;
            if named.count.min(weights.count) < count {
                return Err(ImportError::invalid("it has fewer weights than vertices"));
            }
            for vertex in 0..count {
                let shares = named
                    .get::<4>(vertex)
                    .into_iter()
                    .zip(weights.get::<4>(vertex));
                for (joint, weight) in shares.filter(|&(_, weight)| weight != 0.0) {
                    if !(0.0..joints as f64).contains(&joint) {
                        let message = format!(
                            "vertex {vertex} names joint {joint}, but the skin has {joints}"
                        );
                        return Err(ImportError::invalid(message));
                    }
                    visit(carried, vertex, joint as usize, weight)?;
                }
            }
        }
        Ok(())
    }
}
