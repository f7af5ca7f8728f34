//! A glTF document and its data, packed as one binary file.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct Glb {
    /// Only arrays with entries, since the specification forbids empty ones.
    arrays: Map<String, Value>,
    data: Vec<u8>,
}

impl Glb {
    /// Appends to a top-level array, and returns the entry's index.
    pub fn add(&mut self, array: &str, entry: Value) -> usize {
        append(self.arrays.entry(array).or_insert(Value::Null), entry)
    }

    pub fn add_child(&mut self, parent: usize, child: usize) {
        append(&mut self.arrays["nodes"][parent]["children"], child.into());
    }

    /// Adds an accessor for keys of `width` floats each.
    pub fn add_keys(&mut self, values: &[f32], width: usize) -> usize {
        self.add_floats(values, width, json!({}), json!({}))
    }

    /// Adds an accessor for increasing times.
    pub fn add_times(&mut self, times: &[f32]) -> usize {
        self.add_floats(
            times,
            1,
            json!({"min": [times.first()], "max": [times.last()]}),
            json!({}),
        )
    }

    /// Adds an accessor for vertex positions.
    pub fn add_positions(&mut self, positions: &[[f32; 3]]) -> usize {
        const VERTEX_DATA: u32 = 34962;
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| positions.iter().map(|p| p[axis]).reduce(pick))
        };
        let bounds = json!({"min": bound(f32::min), "max": bound(f32::max)});
        self.add_floats(
            positions.as_flattened(),
            3,
            bounds,
            json!({"target": VERTEX_DATA}),
        )
    }

    fn add_floats(
        &mut self,
        values: &[f32],
        width: usize,
        mut accessor: Value,
        mut view: Value,
    ) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.data.len().into();
        view["byteLength"] = size_of_val(values).into();
        self.data
            .extend(values.iter().flat_map(|value| value.to_le_bytes()));
        accessor["bufferView"] = self.add("bufferViews", view).into();
        accessor["componentType"] = FLOAT.into();
        accessor["count"] = (values.len() / width).into();
        accessor["type"] = if width == 1 {
            "SCALAR".into()
        } else {
            format!("VEC{width}").into()
        };
        self.add("accessors", accessor)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.add("buffers", json!({"byteLength": self.data.len()}));
        let mut document = Value::Object(self.arrays);
        let generator = concat!("Boxbone ", env!("CARGO_PKG_VERSION"));
        document["asset"] = json!({"version": "2.0", "generator": generator});
        document["scene"] = 0.into();
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |length: usize| {
            u32::try_from(length)
                .map(u32::to_le_bytes)
                .context("a .glb file holds at most 4 GiB")
        };
        let body = [
            &word(text.len())?,
            &b"JSON"[..],
            &text,
            &word(self.data.len())?,
            b"BIN\0",
        ]
        .concat();
        let length = word(12 + body.len() + self.data.len())?;
        Ok([&b"glTF"[..], &word(2)?, &length, &body, &self.data].concat())
    }
}

fn append(array: &mut Value, entry: Value) -> usize {
    let Value::Array(entries) = array else {
        *array = json!([entry]);
        return 0;
    };
    entries.push(entry);
    entries.len() - 1
}
