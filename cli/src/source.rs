//! An artist's file, read in the unit that its clips use.

use crate::discover::has_ending;
use crate::length::Length;
use anyhow::{Result, bail};
use boxbone::import::{self, Animation};
use std::path::Path;

/// The options that every command reads a source with.
#[derive(clap::Args, Clone, Copy)]
pub struct ReadArgs {
    /// The length of one unit in a .bvh file, such as cm, in or 5.6444cm. glTF is always metres
    /// [default: cm, or the unit of the clip]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    pub unit: Option<Length>,
    /// Let a glTF file name buffers outside its own folder
    #[arg(long)]
    pub allow_outside_buffers: bool,
}

pub struct Source {
    pub animations: Vec<Animation>,
    pub is_gltf: bool,
    /// The unit of the numbers in the file.
    pub file_unit: Length,
    /// The unit of `animations`.
    pub unit: Length,
}

impl ReadArgs {
    /// For a source of an existing clip, whose unit is the best guess for a Biovision file.
    pub fn assuming(self, unit: Length) -> Self {
        Self {
            unit: self.unit.or(Some(unit)),
            ..self
        }
    }

    /// Without `rate` or `unit`, the file's own stands.
    pub fn read(&self, path: &Path, rate: Option<f64>, unit: Option<Length>) -> Result<Source> {
        let read_as = |is_gltf: bool| -> Result<Source> {
            let biovision_unit = self.unit.unwrap_or(Length::CENTIMETER);
            let file_unit = if is_gltf {
                Length::METER
            } else {
                biovision_unit
            };
            let unit = unit.unwrap_or(file_unit);
            let mut options = import::Options::default();
            options.sample_rate = rate;
            options.length_scale = file_unit.over(unit);
            options.allow_outside_buffers = self.allow_outside_buffers;
            let animations = import::load(path, &options)?;
            let is_gltf = animations
                .iter()
                .any(|animation| animation.meters_per_unit.is_some());
            Ok(Source {
                animations,
                is_gltf,
                file_unit,
                unit,
            })
        };
        // The scale depends on the format, which only the contents tell for sure.
        let guess = !has_ending(path, &["bvh"]);
        let source = read_as(guess)?;
        if source.is_gltf == guess {
            Ok(source)
        } else {
            read_as(source.is_gltf)
        }
    }
}

impl Source {
    /// The indices of the animations with this name, or else of the one with this index.
    pub fn select(&self, wanted: &str) -> Vec<usize> {
        let indices = 0..self.animations.len();
        let named = indices
            .clone()
            .filter(|&index| self.animations[index].name == wanted);
        match named.collect::<Vec<_>>() {
            named if named.is_empty() => {
                Vec::from_iter(wanted.parse().ok().filter(|index| indices.contains(index)))
            }
            named => named,
        }
    }

    /// The one animation that `wanted` selects, or the only one. `option` is the way to choose.
    pub fn one(&self, wanted: Option<&str>, option: &str) -> Result<&Animation> {
        let all = || (0..self.animations.len()).collect();
        match wanted.map_or_else(all, |wanted| self.select(wanted))[..] {
            [index] => Ok(&self.animations[index]),
            [] => bail!("it has no animation {:?}", wanted.unwrap_or_default()),
            ref several => bail!("{} animations fit; choose one with {option}", several.len()),
        }
    }

    /// How messages refer to an animation.
    pub fn label(&self, index: usize) -> String {
        match self.animations[index].name.as_str() {
            "" => format!("animation {index}"),
            name => format!("animation {index} {name:?}"),
        }
    }
}
