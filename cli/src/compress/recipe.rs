//! From a source's animation to a measured clip in memory, for every command that makes clips.

use super::settings::Settings;
use super::unit_check;
use crate::additive::{BaseArgs, Bases};
use crate::fidelity::{Comparison, Fidelity};
use crate::length::{Length, parse_positive, rounded};
use crate::output::Problems;
use crate::source::{ReadArgs, Reader, Source, Units};
use crate::subject::Subject;
use crate::summary::Summary;
use crate::{report, stored};
use anyhow::{Result, bail, ensure};
use boxbone::Transform;
use boxbone::clip::{Looping, ScaleComposition};
use boxbone::import::{Animation, Options};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// `--between` goes no higher. What is left at this rate is a jump, which no rate follows.
const FASTEST: f64 = 4000.0;

/// Which animations to take, and how to sample and encode them.
#[derive(clap::Args)]
pub struct Recipe {
    /// Take only the animations with this name or index, or that match a pattern such as 'Walk*'.
    /// May be repeated
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
    /// Samples a second [default: a rate that has a sample on every key]
    #[arg(long, value_name = "HZ", value_parser = parse_positive)]
    rate: Option<f64>,
    /// Raise the rate until the clip is this near to the source's curves between keys too
    #[arg(long, value_name = "LENGTH")]
    between: Option<Length>,
    #[command(flatten)]
    pub read: ReadArgs,
    /// Convert the clips' lengths to this unit [default: the skeleton's unit, or the source's]
    #[arg(long, value_name = "LENGTH", value_parser = Length::parse_unit)]
    output_unit: Option<Length>,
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
        } else if self
            .between
            .is_some_and(|it| it.meters < settings.precision.meters * (1.0 - 1e-9))
        {
            Some("--between cannot be less than --precision; lower that too")
        } else {
            None
        }
    }

    /// The line that follows the table of clips.
    pub fn notes(&self, has_biovision: bool) -> String {
        let Settings {
            precision, shell, ..
        } = self.settings;
        let unit = match self.read.unit {
            _ if !has_biovision => String::new(),
            Some(unit) => format!("; BVH unit {}", unit.unit_name()),
            None => format!(
                "; BVH unit {} (assumed; set it with --unit)",
                Length::CENTIMETER.unit_name()
            ),
        };
        format!("precision {precision} at a shell of {shell}{unit}\n")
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

        let mut options = self.reader.untrimmed(&source, units)?;
        options.trim_end = Some(0.0);
        let start = source.file.sample(chosen[0], &options);
        let absent = wanted
            .iter()
            .zip(&selected)
            .filter(|(_, found)| found.is_empty());
        let mut warnings =
            Vec::from_iter(absent.map(|(name, _)| format!("it has no animation {name:?}")));
        // A fault in that animation is reported when its clip is made.
        if let Ok(start) = start {
            warnings.extend(
                source
                    .is_biovision()
                    .then(|| unit_check::doubt(&start, units))
                    .flatten(),
            );
            warnings.extend(self.recipe.settings.unmatched_patterns(&start));
        }
        warnings
            .iter()
            .for_each(|warning| problems.warn(path, warning));
        Ok(Opened {
            source,
            chosen,
            units,
        })
    }

    /// `advance` is told the share of the work done.
    pub fn make(&self, order: &Order, advance: &mut dyn FnMut(f64)) -> Result<Made> {
        let made = self.make_near_enough(order, advance);
        made.map_err(|error| order.opened.source.locate(order.index, error))
    }

    fn make_near_enough(&self, order: &Order, advance: &mut dyn FnMut(f64)) -> Result<Made> {
        let Opened { source, units, .. } = order.opened;
        let mut options = self.reader.options(source, *units)?;
        options.sample_rate = self.recipe.rate;
        options.looping = order.settings.looping;
        options.drop_repeated_end = order.settings.drop_repeated_end;
        let (first_rate, _) = source.file.timing(order.index, &options)?;
        let (mut factor, most) = (1.0, (FASTEST / first_rate).floor());
        loop {
            let (made, shortfall) = self.make_once(order, &options, advance)?;
            let Some((ratio, worst)) = shortfall else {
                return Ok(made);
            };
            if factor >= most {
                bail!(
                    "--between cannot be met: even at {} Hz, {worst}; the source jumps there, or \
                     the precision leaves no room",
                    rounded(made.animation.sample_rate)
                );
            }
            // The error of straight lines through a smooth curve falls with the rate's square.
            let wanted = (factor * ratio.sqrt().min(8.0)).round();
            factor = wanted
                .max(factor + 1.0)
                .max((factor * 1.2).round())
                .min(most);
            options.min_sample_rate = Some(first_rate * factor);
        }
    }

    /// Also says by what ratio, and where, the clip is further off than `--between` allows.
    fn make_once(
        &self,
        order: &Order,
        options: &Options,
        advance: &mut dyn FnMut(f64),
    ) -> Result<(Made, Option<(f64, String)>)> {
        let Order {
            index, settings, ..
        } = *order;
        let Opened { source, units, .. } = order.opened;
        let mut animation = source.file.sample(index, options)?;
        let base = || self.bases.poses(&self.reader, &animation, *units);
        let subject = Subject::new(&animation, settings.additive, base)?;
        let compressed = settings.compress(&subject, units.clip, order.pack_rest_pose, advance)?;
        let rest_pose = order.pack_rest_pose.unwrap_or(&animation.rest_pose);
        let clip = stored::open(&compressed.bytes, Some(rest_pose))?;
        let comparison = Comparison {
            source,
            index,
            options,
            subject: &subject,
            clip: &clip,
            at_samples: &compressed.report.error,
        };
        let fidelity = comparison.measure(self.recipe.between)?;
        let worst = &fidelity.anywhere;
        let shortfall =
            (!worst.is_within()).then(|| (worst.ratio, worst.describe(&subject, units.clip)));
        let mut warnings = self.warnings(&subject, settings, &fidelity, units.clip);
        warnings.extend(compressed.report.warning.map(|warning| {
            let name = &animation.joint_names[warning.joint];
            format!("{warning} (the joint is {name:?}); loosen it with --joint-precision")
        }));
        let mut summary = Summary::new(order.path, &comparison, fidelity);
        summary.encoding = Some(compressed.report);
        if order.wants_page && shortfall.is_none() {
            summary.page = report::clip_page(&summary, &clip, &subject)?;
        }
        drop(clip);
        animation.warnings.extend(warnings);
        let made = Made {
            bytes: compressed.bytes.to_vec(),
            animation,
            summary,
        };
        Ok((made, shortfall))
    }

    fn warnings(
        &self,
        subject: &Subject,
        settings: &Settings,
        fidelity: &Fidelity,
        unit: Length,
    ) -> Vec<String> {
        let remedy = match self.recipe.rate {
            Some(_) => "leave out --rate, or raise the rate with --between LENGTH",
            None => "raise the rate with --between LENGTH",
        };
        let animation = subject.animation;
        let mirrored = animation
            .poses
            .iter()
            .position(|it| it.scale.iter().any(|&part| part < 0.0));
        let mirrored =
            mirrored.filter(|_| settings.scale_composition == ScaleComposition::Separate);
        let mirrored = mirrored.map(|at| {
            format!(
                "joint {:?} has a negative scale, where Unreal and ACL compose through a matrix and \
                 --scale-composition separate does not, so the bound may not hold in those",
                animation.joint_names[at % animation.joint_count()]
            )
        });
        let missed = fidelity.missed_keys(subject, unit, remedy);
        missed.into_iter().chain(mirrored).collect()
    }
}
