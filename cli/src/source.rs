//! An artist's file, and the options that give its animations the form that their clips have.

use crate::length::Length;
use crate::naming;
use crate::output::Problems;
use crate::trim::Trim;
use anyhow::{Context, Result, bail, ensure};
use boxbone::clip::{Info, Looping, Promise};
use boxbone::import::{self, Animation, Options};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use wildmatch::WildMatch;

/// The options that every command reads a source with.
#[derive(Debug, clap::Args)]
pub struct ReadArgs {
    /// The length of one unit in a .bvh file, such as cm, in or 5.6444cm. Other formats state
    /// theirs [default: cm, or the unit of the clip]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    pub unit: Option<Length>,
    /// Let a glTF file name buffers outside its own folder
    #[arg(long)]
    pub allow_outside_buffers: bool,
    /// Bring every animation to this file's joints, axes, bone lengths and scalar tracks, so that
    /// the clips can be blended
    #[arg(long, value_name = "FILE")]
    pub skeleton: Option<PathBuf>,
    /// Play each source's own bone lengths, even where they differ from the skeleton's
    #[arg(long)]
    keep_bone_lengths: bool,
    /// Keep only the joints whose names match, as in 'mixamorig:*', and their ancestors. May be
    /// repeated
    #[arg(long, value_name = "PATTERN")]
    keep_joints: Vec<String>,
    /// Keep only the joints that carry a mesh or a socket, those of --keep-joints, and their
    /// ancestors
    #[arg(long)]
    keep_carrying_joints: bool,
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

#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// Says of a skeleton in the clip's unit that it is in that, even if its file stated none.
    pub fn stated_in(self, mut skeleton: Animation) -> Animation {
        skeleton.meters_per_unit = Some(self.clip.meters);
        skeleton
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
        options.sample_rate = rate;
        self.open_with(path, options)
    }

    /// A file that has a skin, and need have no animation.
    pub fn open_model(&self, path: &Path) -> Option<Source> {
        let mut options = Options::default();
        options.skeleton_only = true;
        let source = self.open_with(path, options).ok()?;
        let skins = source.file.skeleton(&Options::default()).ok()?.skins;
        skins
            .iter()
            .any(|skin| !skin.joints.is_empty())
            .then_some(source)
    }

    fn open_with(&self, path: &Path, mut options: Options) -> Result<Source> {
        options.allow_outside_buffers = self.args.allow_outside_buffers;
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
        let skeleton = skeleton.map(|file| file.skeleton(&self.pruned(self.whole(file, units))));
        let skeleton = skeleton.transpose().context("the skeleton")?;
        Ok(skeleton.map(|skeleton| units.stated_in(skeleton)))
    }

    /// Warns of the patterns that keep no joint of `--skeleton`.
    pub fn check_patterns(&self, problems: &mut Problems) {
        if let Some((file, path)) = self.skeleton.as_ref().zip(self.args.skeleton.as_ref())
            && let Ok(whole) = file.skeleton(&Options::default())
            && let Ok(pruned) = file.skeleton(&self.pruned(Options::default()))
        {
            let added = &pruned.warnings[whole.warnings.len()..];
            added.iter().for_each(|it| problems.warn(path, it));
        }
    }

    /// For all of a file's joints, in the clips' unit.
    pub fn whole(&self, file: &import::Source, units: Units) -> Options {
        let mut options = Options::default();
        options.length_scale = units.of_file(file).over(units.clip);
        options.keep_bone_lengths = self.args.keep_bone_lengths;
        options
    }

    /// For only the joints that are to be kept.
    pub fn pruned(&self, mut options: Options) -> Options {
        options.keep_joints.clone_from(&self.args.keep_joints);
        options.keep_carrying_joints = self.args.keep_carrying_joints;
        options
    }

    /// For a whole animation at its own rate.
    pub fn untrimmed(&self, source: &Source, units: Units) -> Result<Options> {
        let mut options = self.pruned(self.whole(&source.file, units));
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

    /// The indices, in order, of those that any of `wanted` selects. With none, that is all.
    pub fn select_all(&self, wanted: &[String]) -> Vec<usize> {
        if wanted.is_empty() {
            return (0..self.names.len()).collect();
        }
        let selected = wanted.iter().flat_map(|wanted| self.select(wanted));
        BTreeSet::from_iter(selected).into_iter().collect()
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

    /// The ways in which an animation may have been sampled to give a clip. There is at least one.
    pub fn samplings(&self, index: usize, options: &Options, clip: &Info) -> Result<Vec<Options>> {
        let plain = self.rates(index, options, clip);
        // A clip of format 1 started at time 0, and so does one that was only compressed as a loop.
        if clip.looping != Looping::Wrap || clip.format_version == 1 {
            return plain;
        }
        let mut as_loop = options.clone();
        as_loop.looping = Looping::Wrap;
        match (self.rates(index, &as_loop, clip), plain) {
            (Ok(first), plain) => Ok([first, plain.unwrap_or_default()].concat()),
            (Err(error), plain) => plain.or(Err(error)),
        }
    }

    /// Those with these options: at a multiple of its own rate, and at a rate that was named.
    fn rates(&self, index: usize, options: &Options, clip: &Info) -> Result<Vec<Options>> {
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

    /// The first sample alone, which has the tracks that these options give.
    pub fn tracks(&self, index: usize, options: &Options) -> Result<Animation> {
        let mut options = options.clone();
        (options.trim_start, options.trim_end) = (0.0, Some(0.0));
        (options.looping, options.between) = (Looping::Clamp, Some(f64::INFINITY));
        Ok(self.file.sample(index, &options)?)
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
