//! From a source's animation to a measured clip in memory, for every command that makes clips.

use super::settings::{PRECISION, SHELL, Settings};
use super::unit_check::Doubt;
use crate::additive::{BaseArgs, Bases, Blending};
use crate::between::Between;
use crate::fidelity::Comparison;
use crate::length::{Length, parse_positive};
use crate::output::Problems;
use crate::source::{ReadArgs, Reader, Source, Units};
use crate::subject::Subject;
use crate::summary::Summary;
use crate::{report, stored};
use anyhow::{Result, ensure};
use boxbone::Transform;
use boxbone::clip::{Looping, Promise, ScaleComposition};
use boxbone::import::{Animation, Options, limits};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which animations to take, and how to sample and encode them.
#[derive(clap::Args)]
pub struct Recipe {
    /// Take only the animations with this name or index, or that match a pattern such as 'Walk*'.
    /// May be repeated
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
    /// Samples a second. The bound is then about the samples alone, unless --between is given
    /// [default: a rate with a sample on the keys, raised as --between needs]
    #[arg(long, value_name = "HZ", value_parser = parse_positive)]
    rate: Option<f64>,
    /// Raise the rate until the clip is this near to the source at any time, or `off` [default: ten
    /// times the precision]
    #[arg(long, value_name = "LENGTH")]
    between: Option<Between>,
    #[command(flatten)]
    pub read: ReadArgs,
    /// Convert the clips' lengths to this unit [default: the skeleton's unit, or the source's]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    pub output_unit: Option<Length>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub base: BaseArgs,
}

impl Recipe {
    /// A conflict between options that the parser cannot express.
    pub fn usage_fault(&self) -> Option<&'static str> {
        if self.base.is_given() && self.settings.additive.is_none() {
            return Some("a base is only used with --additive");
        }
        self.fault_in(&self.settings)
    }

    /// The same for the settings of one clip.
    pub fn fault_in(&self, settings: &Settings) -> Option<&'static str> {
        if settings.drop_repeated_end && settings.looping != Looping::Wrap {
            Some("--drop-repeated-end is only used with --looping wrap")
        } else if let Some(Between::Within(distance)) = self.between
            && distance.over(settings.precision.unwrap_or(PRECISION)) < 1.0 - 1e-9
        {
            Some("--between cannot be less than --precision; lower that too")
        } else {
            None
        }
    }

    /// The line that follows the table of clips.
    pub fn notes(&self, summaries: &[Summary], has_biovision: bool) -> String {
        let precision = self.settings.precision.unwrap_or(PRECISION);
        let between = match self.between {
            _ if !summaries.iter().all(Summary::is_any_time) => String::new(),
            Some(Between::Within(distance)) => format!(" and {distance} between them"),
            _ => format!(" and {} between them", precision.times(10.0)),
        };
        let points = match self.settings.shell {
            Some(shell) => format!("a shell of {shell}"),
            None => format!("any mesh and a shell of {SHELL}"),
        };
        let unit = match self.read.unit {
            _ if !has_biovision => String::new(),
            Some(unit) => format!("; BVH unit {}", unit.unit_name()),
            None => format!(
                "; BVH unit {} (assumed; set it with --unit)",
                Length::CENTIMETER.unit_name()
            ),
        };
        format!("precision {precision} at samples{between}, on {points}{unit}\n")
    }

    /// The files that are read besides the sources.
    pub fn other_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.skeleton.iter().chain(&self.base.base)
    }
}

/// A recipe, with the skeleton and the additive base that all of a run's clips share.
pub struct Maker<'a> {
    recipe: &'a Recipe,
    pub reader: Reader<'a>,
    bases: Bases<'a>,
}

/// A source, and the animations that are wanted from it.
pub struct Opened {
    pub source: Source,
    pub chosen: Vec<usize>,
    pub units: Units,
    /// For a pack: its skeleton, in the clips' unit.
    pub shared_skeleton: Option<Arc<Animation>>,
    /// What the default lengths are multiplied by, for a skeleton of no believable size.
    stature: f64,
}

/// Which clip to make.
pub struct Order<'a> {
    pub opened: &'a Opened,
    pub index: usize,
    /// The recipe's, unless this clip has its own.
    pub settings: &'a Settings,
    /// What the summary calls the clip.
    pub path: &'a Path,
    /// Set for a clip that goes into a pack.
    pub pack_rest_pose: Option<&'a [Transform]>,
    pub wants_page: bool,
}

pub struct Made {
    pub bytes: Vec<u8>,
    /// What was compressed. It has the skeleton, and the warnings on this clip.
    pub animation: Animation,
    pub summary: Summary,
}

impl<'a> Maker<'a> {
    pub fn new(recipe: &'a Recipe) -> Result<Self> {
        Ok(Self {
            recipe,
            reader: Reader::new(&recipe.read)?,
            bases: Bases::new(&recipe.base),
        })
    }

    /// Reads a file and chooses its animations. Warnings on the whole file go to `problems`.
    pub fn open(&self, path: &Path, problems: &mut Problems) -> Result<Opened> {
        let wanted = &self.recipe.animation;
        let source = self.reader.open(path, self.recipe.rate)?;
        let units = self.reader.units_for_new(&source, self.recipe.output_unit);
        let selected = Vec::from_iter(wanted.iter().map(|wanted| source.select(wanted)));
        let chosen = match &selected[..] {
            [] => Vec::from_iter(0..source.names.len()),
            _ => Vec::from_iter(BTreeSet::from_iter(selected.concat())),
        };
        ensure!(!chosen.is_empty(), "it has no animation among {wanted:?}");

        let absent = wanted
            .iter()
            .zip(&selected)
            .filter(|(_, found)| found.is_empty());
        let mut warnings =
            Vec::from_iter(absent.map(|(name, _)| format!("it has no animation {name:?}")));
        let doubt = Doubt::about(&source.file, units.biovision);
        let stature = doubt.as_ref().filter(|_| self.may_go_by_size());
        let stature = stature.map(Doubt::stature);
        warnings.extend(doubt.map(|it| it.warning(stature.map(|it| PRECISION.times(it)))));
        let opened = Opened {
            source,
            chosen,
            units,
            shared_skeleton: None,
            stature: stature.unwrap_or(1.0),
        };
        warnings
            .iter()
            .for_each(|warning| problems.warn(path, warning));
        Ok(opened)
    }

    /// Warns of the settings' patterns that match none of a file's tracks.
    pub fn check_patterns(&self, opened: &Opened, problems: &mut Problems) {
        // A fault in the rig is reported when a clip is made.
        if let Ok((_, rig)) = self.rig(opened, opened.chosen[0]) {
            let warnings = self.recipe.settings.unmatched_patterns(&rig);
            warnings
                .iter()
                .for_each(|it| problems.warn(&opened.source.path, it));
        }
    }

    /// Whether nothing that the user gave says what a length in a Biovision file means.
    fn may_go_by_size(&self) -> bool {
        let recipe = self.recipe;
        recipe.read.unit.or(recipe.settings.precision).is_none()
            && !matches!(recipe.between, Some(Between::Within(_)))
            && !self.reader.skeleton_has_unit()
    }

    /// The options to read an animation with, and the tracks that they give.
    fn rig(&self, opened: &Opened, index: usize) -> Result<(Options, Animation)> {
        let mut options = self.reader.options(&opened.source, opened.units)?;
        options.skeleton = opened.shared_skeleton.clone().or(options.skeleton);
        options.sample_rate = self.recipe.rate;
        let rig = opened.source.tracks(index, &options)?;
        Ok((options, rig))
    }

    /// `advance` is told the share of the work done.
    pub fn make(&self, order: &Order, advance: &mut dyn FnMut(f64)) -> Result<Made> {
        let made = self.make_near_enough(order, advance);
        made.map_err(|error| order.opened.source.locate(order.index, error))
    }

    /// Import chooses the rate for blends of whole poses that compose as matrices. An additive
    /// clip, or one that keeps its scale separate, can need more.
    fn make_near_enough(&self, order: &Order, advance: &mut dyn FnMut(f64)) -> Result<Made> {
        /// The error of straight lines through a smooth curve halves with each such step.
        const GROWTH: f64 = 1.4;
        let (opened, settings) = (order.opened, order.settings);
        let unit = opened.units.clip;
        let (mut options, rig) = self.rig(opened, order.index)?;
        settings.aim(&mut options, &rig, unit, opened.stature);
        options.between = self.recipe.between.map(|between| between.over(unit));
        options.looping = settings.looping;

        let first = self.make_once(order, &options, None, advance)?;
        let (start, mut rate) = (first.animation.starting_rate, first.animation.sample_rate);
        if !first.wants_more_samples() {
            return Ok(first);
        }
        while rate < limits::MAX_RAISED_RATE {
            options.min_sample_rate = Some(start * (rate / start * GROWTH).ceil());
            // A rate that no longer fits the limits is no reason to refuse the animation.
            let Ok(made) = self.make_once(order, &options, Some(start), advance) else {
                break;
            };
            if made.summary.fidelity.is_within() {
                return Ok(made);
            }
            rate = made.animation.sample_rate;
        }
        Ok(first)
    }

    /// `starting_rate` is that of the first attempt, for a later one.
    fn make_once(
        &self,
        order: &Order,
        options: &Options,
        starting_rate: Option<f64>,
        advance: &mut dyn FnMut(f64),
    ) -> Result<Made> {
        let Order {
            index, settings, ..
        } = *order;
        let Opened { source, units, .. } = order.opened;
        let mut animation = source.file.sample(index, options)?;
        animation.starting_rate = starting_rate.unwrap_or(animation.starting_rate);
        let base = || {
            self.bases
                .under(&self.reader, &animation, options, *units, Blending::Steady)
        };
        let subject = Subject::new(&animation, settings.additive, base)?;
        let compressed =
            settings.compress(&subject, options, units.clip, order.pack_rest_pose, advance)?;
        let rest_pose = order.pack_rest_pose.unwrap_or(&animation.rest_pose);
        let clip = stored::open(&compressed.bytes, Some(rest_pose))?;
        let comparison = Comparison {
            source,
            index,
            options,
            subject: &subject,
            clip: &clip,
        };
        let fidelity = comparison.measure(None)?;
        let remedy = match self.recipe.rate {
            Some(_) => "leave out --rate, or raise the rate with --between LENGTH",
            None => "raise the rate with --between LENGTH",
        };
        let mut warnings = comparison.missed_keys(&fidelity, remedy);
        warnings.extend(mirror_warning(&animation, settings));
        warnings.extend(compressed.report.warning.map(|warning| {
            let name = &animation.joint_names[warning.joint];
            format!("{warning} (the joint is {name:?}); loosen it with --joint-precision")
        }));
        let mut summary = Summary::new(order.path, &comparison, fidelity);
        summary.encoding = Some(compressed.report);
        if summary.fidelity.at_samples.within_precision() {
            summary.hint = Some("--between LENGTH sets another bound, and --between off none");
        }
        if order.wants_page {
            summary.page = report::clip_page(&summary, &clip, &subject)?;
        }
        drop(clip);
        animation.warnings.extend(warnings);
        Ok(Made {
            bytes: compressed.bytes.to_vec(),
            animation,
            summary,
        })
    }
}

impl Made {
    /// Whether the clip misses its bound between samples, where import found no such miss.
    fn wants_more_samples(&self) -> bool {
        let fidelity = &self.summary.fidelity;
        fidelity.promise == Promise::AnyTime
            && fidelity.at_samples.within_precision()
            && !fidelity.is_within()
            && !self.animation.misses_promise
    }
}

fn mirror_warning(animation: &Animation, settings: &Settings) -> Option<String> {
    if settings.scale_composition != ScaleComposition::Separate {
        return None;
    }
    let mut scales = animation.poses.iter().map(|transform| transform.scale);
    let at = scales.position(|scale| scale.iter().any(|&part| part < 0.0))?;
    Some(format!(
        "joint {:?} has a negative scale, where Unreal and ACL compose through a matrix and \
         --scale-composition separate does not, so the bound may not hold in those",
        animation.joint_names[at % animation.joint_count()]
    ))
}
