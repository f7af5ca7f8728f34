//! An artist's file, and the options that give its animations the form that their clips have.

use crate::length::Length;
use crate::naming;
use crate::trim::Trim;
use anyhow::{Context, Result, bail, ensure};
use boxbone::clip::{Info, Looping, Promise};
use boxbone::import::{self, Animation, Options};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use wildmatch::WildMatch;

/// The options that every command reads a source with.
#[derive(clap::Args)]
pub struct ReadArgs {
    /// The length of one unit in a .bvh file, such as cm, in or 5.6444cm. Other formats state
    /// theirs [default: cm, or the unit of the clip]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    pub unit: Option<Length>,
    /// Let a glTF file name buffers outside its own folder
    #[arg(long)]
    pub allow_outside_buffers: bool,
    /// Map every animation onto this file's joints, by name, so that the clips can be blended
    #[arg(long, value_name = "FILE")]
    pub skeleton: Option<PathBuf>,
    /// Keep only a range of seconds, such as 0.5..2, 1.. or ..3, or start at `first-key`
    #[arg(long, value_name = "RANGE")]
    trim: Option<Trim>,
}

/// Reads a run's sources. It reads the skeleton once for them all.
pub struct Reader<'a> {
    pub args: &'a ReadArgs,
    skeleton: Option<import::Source>,
}

pub struct Source {
    pub path: PathBuf,
    pub file: import::Source,
    pub names: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
    /// From what follows the stem in a clip's file name to its animation.
    by_ending: HashMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Units {
    /// Of the numbers in any Biovision file.
    pub biovision: Length,
    /// Of the clip.
    pub clip: Length,
}

impl Units {
    pub fn of_file(self, file: &import::Source) -> Length {
        stated_unit(file).unwrap_or(self.biovision)
    }
}

fn stated_unit(file: &import::Source) -> Option<Length> {
    file.meters_per_unit()
        .map(|meters| Length::from_stored(meters as f32))
}

impl<'a> Reader<'a> {
    pub fn new(args: &'a ReadArgs) -> Result<Self> {
        let mut options = Options::default();
        options.allow_outside_buffers = args.allow_outside_buffers;
        options.skeleton_only = true;
        let skeleton = args.skeleton.as_ref().map(|path| -> Result<_> {
            let file = import::Source::open(path, &options)?;
            let joints = file.skeleton(&options)?.joint_count();
            ensure!(joints > 0, "{}: it has no joints", path.display());
            Ok(file)
        });
        Ok(Self {
            args,
            skeleton: skeleton.transpose().context("the skeleton")?,
        })
    }

    /// `rate` is for a Biovision file that states none.
    pub fn open(&self, path: &Path, rate: Option<f64>) -> Result<Source> {
        let mut options = Options::default();
        options.allow_outside_buffers = self.args.allow_outside_buffers;
        options.sample_rate = rate;
        let file = import::Source::open(path, &options)?;
        let names = Vec::from_iter(file.names().map(str::to_owned));
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            by_name.entry(name.clone()).or_default().push(index);
        }
        let clips = naming::clip_paths(Path::new(""), &names, true);
        Ok(Source {
            path: path.to_owned(),
            by_ending: clips
                .iter()
                .map(|clip| naming::ending_of(clip))
                .zip(0..)
                .collect(),
            file,
            names,
            by_name,
        })
    }

    /// For a new clip. Unless another is `wanted`, it has the skeleton's unit, or the source's.
    pub fn units_for_new(&self, source: &Source, wanted: Option<Length>) -> Units {
        let biovision = self.args.unit.unwrap_or(Length::CENTIMETER);
        let own = stated_unit(self.skeleton.as_ref().unwrap_or(&source.file));
        Units {
            biovision,
            clip: wanted.or(own).unwrap_or(biovision),
        }
    }

    /// For an existing clip, whose unit is the best guess for a Biovision file, unless it came
    /// from the skeleton.
    pub fn units_for_stored(&self, clip: Length) -> Units {
        let guess = match self.skeleton_has_unit() {
            true => Length::CENTIMETER,
            false => clip,
        };
        Units {
            biovision: self.args.unit.unwrap_or(guess),
            clip,
        }
    }

    pub fn skeleton_has_unit(&self) -> bool {
        self.skeleton.as_ref().and_then(stated_unit).is_some()
    }

    /// The skeleton of `--skeleton`, in the clips' unit.
    pub fn skeleton(&self, units: Units) -> Result<Option<Animation>> {
        let skeleton = self.skeleton.as_ref();
        let skeleton = skeleton.map(|file| file.skeleton(&scaled(file, units)));
        skeleton.transpose().context("the skeleton")
    }

    /// For a whole animation at its own rate.
    pub fn untrimmed(&self, source: &Source, units: Units) -> Result<Options> {
        let mut options = scaled(&source.file, units);
        options.skeleton = self.skeleton(units)?.map(Arc::new);
        Ok(options)
    }

    /// For the part of an animation that is asked for, at its own rate.
    pub fn options(&self, source: &Source, units: Units) -> Result<Options> {
        let mut options = self.untrimmed(source, units)?;
        self.args
            .trim
            .iter()
            .for_each(|trim| trim.apply(&mut options));
        Ok(options)
    }
}

fn scaled(file: &import::Source, units: Units) -> Options {
    let mut options = Options::default();
    options.length_scale = units.of_file(file).over(units.clip);
    options
}

impl Source {
    /// Only Biovision files leave their unit unsaid.
    pub fn is_biovision(&self) -> bool {
        self.file.meters_per_unit().is_none()
    }

    /// The indices of the animations with this very name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The animation that `compress` would have given this clip's file name to.
    pub fn of_clip(&self, clip: &Path) -> Option<usize> {
        self.by_ending.get(&naming::ending_of(clip)).copied()
    }

    /// The indices of the animations with this name, or else of the one with this index, or else
    /// of those that match it as a pattern.
    pub fn select(&self, wanted: &str) -> Vec<usize> {
        let indices = 0..self.names.len();
        match (self.named(wanted), wanted.parse()) {
            ([], Ok(index)) if indices.contains(&index) => vec![index],
            ([], _) => {
                let pattern = WildMatch::new(wanted);
                indices
                    .filter(|&index| pattern.matches(&self.names[index]))
                    .collect()
            }
            (named, _) => named.to_vec(),
        }
    }

    /// The one animation that `wanted` selects, or the only one. `option` is the way to choose.
    pub fn one(&self, wanted: Option<&str>, option: &str) -> Result<usize> {
        let all = || (0..self.names.len()).collect();
        match wanted.map_or_else(all, |wanted| self.select(wanted))[..] {
            [index] => Ok(index),
            [] => bail!("it has no animation {:?}", wanted.unwrap_or_default()),
            ref several => bail!("{} animations fit; choose one with {option}", several.len()),
        }
    }

    /// How messages refer to an animation.
    pub fn label(&self, index: usize) -> String {
        match self.names[index].as_str() {
            "" => format!("animation {index}"),
            name => format!("animation {index} {name:?}"),
        }
    }

    /// Puts an animation's label before an error, unless the importer has said where it is.
    pub fn locate(&self, index: usize, error: anyhow::Error) -> anyhow::Error {
        if error.chain().count() == 1 && error.is::<import::ImportError>() {
            return error;
        }
        error.context(self.label(index))
    }

    /// The ways in which an animation may have been sampled to give a clip: at a multiple of its
    /// own rate, and at a rate that was named. There is at least one.
    pub fn samplings(&self, index: usize, options: &Options, clip: &Info) -> Result<Vec<Options>> {
        let mut own = options.clone();
        own.between = Some(f64::INFINITY);
        let mut named = own.clone();
        own.min_sample_rate = Some(clip.sample_rate);
        named.sample_rate = Some(clip.sample_rate);
        let found = self.file.timing(index, &named);
        // A loop whose rate was multiplied has that many intervals in its seam. With a named
        // distance, the rate that it started from may have been named too.
        let unraised = self.unraised_rate(index, &own).unwrap_or(clip.sample_rate);
        let factor = (clip.sample_rate / unraised).round() as usize;
        let has_long_seam = |count: usize| {
            (clip.looping, clip.promise) == (Looping::Wrap, Promise::AnyTime)
                && count < clip.sample_count
                && (count + factor == clip.sample_count + 1 || clip.between.is_some())
        };
        let fitting = [own, named].into_iter().filter_map(|mut options| {
            let (rate, count) = self.file.timing(index, &options).ok()?;
            options.drop_repeated_end =
                clip.looping == Looping::Wrap && count == clip.sample_count + 1;
            let has_count =
                count == clip.sample_count || options.drop_repeated_end || has_long_seam(count);
            (has_count && (rate / clip.sample_rate - 1.0).abs() < 1e-12).then_some(options)
        });
        let fitting = Vec::from_iter(fitting);
        if fitting.is_empty() {
            bail!(
                "it has {} samples, but the clip has {}; a trimmed clip needs the same --trim",
                found?.1,
                clip.sample_count
            );
        }
        Ok(fitting)
    }

    /// An animation as it was for a clip. `options` are one of its `samplings`.
    pub fn resample(&self, index: usize, options: &Options, clip: &Info) -> Result<Animation> {
        let mut animation = self.file.sample(index, options)?;
        if clip.promise == Promise::AnyTime && clip.between.is_none() {
            animation.starting_rate = self.unraised_rate(index, options)?;
        }
        animation.lengthen_seam((clip.sample_count + 1).saturating_sub(animation.sample_count));
        Ok(animation)
    }

    fn unraised_rate(&self, index: usize, options: &Options) -> Result<f64> {
        let mut options = options.clone();
        options.min_sample_rate = None;
        Ok(self.file.timing(index, &options)?.0)
    }
}
