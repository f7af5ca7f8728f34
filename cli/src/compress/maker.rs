//! From a source's animation to a measured clip in memory, for every command that makes clips.

use super::order::{FEWER, Opened, Order, PackRig};
use super::recipe::Recipe;
use super::rules::{self, Rule};
use super::settings::{PRECISION, Settings};
use super::unit_check::Doubt;
use crate::additive::{Bases, Blending};
use crate::between::Between;
use crate::fidelity::Comparison;
use crate::output::Problems;
use crate::record::{Digest, Entry, Keys, Remarks};
use crate::source::Reader;
use crate::subject::Subject;
use crate::summary::Summary;
use crate::{report, stored};
use anyhow::{Context, Result, anyhow, ensure};
use boxbone::clip::{Promise, ScaleComposition};
use boxbone::import::{Animation, Options, limits};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A recipe, with the skeleton, the additive base and the settings that a run's clips share.
pub struct Maker<'a> {
    recipe: &'a Recipe,
    pub reader: Reader<'a>,
    bases: Bases<'a>,
    rules: Vec<Rule>,
    pub keys: Keys<'a>,
}

struct Made {
    bytes: Vec<u8>,
    /// What was compressed. It has the skeleton, and the warnings on this clip.
    animation: Animation,
    summary: Summary,
}

impl<'a> Maker<'a> {
    pub fn new(recipe: &'a Recipe) -> Result<Self> {
        let rules = recipe.rules.as_ref();
        let rules = rules.map(|path| rules::read(path).context(path.display().to_string()));
        let rules = rules.transpose()?.unwrap_or_default();
        Ok(Self {
            recipe,
            // First, so that a file which changes after this is never taken to be up to date.
            keys: Keys::new(recipe, &rules),
            rules,
            reader: Reader::new(&recipe.read)?,
            bases: Bases::new(&recipe.base),
        })
    }

    /// Reads a file and chooses its animations. `digest` is the file's from before this call.
    /// Warnings on the whole file go to `problems`.
    pub fn open(
        &self,
        path: &Path,
        digest: Option<&Digest>,
        problems: &mut Problems,
    ) -> Result<Opened> {
        let wanted = &self.recipe.animation;
        let source = self.reader.open(path, self.recipe.rate)?;
        let units = self.reader.units_for_new(&source, self.recipe.output_unit);
        let chosen = source.select_all(wanted);
        ensure!(!chosen.is_empty(), "it has no animation among {wanted:?}");

        let absent = wanted.iter().filter(|it| source.select(it).is_empty());
        let mut warnings = Vec::from_iter(absent.map(|it| format!("it has no animation {it:?}")));
        let doubt = Doubt::about(&source.file, units.biovision);
        let stature = doubt.as_ref().filter(|_| self.may_go_by_size());
        let stature = stature.map(Doubt::stature);
        warnings.extend(doubt.map(|it| it.warning(stature.map(|it| PRECISION.times(it)))));
        let opened = Opened {
            source,
            // A file that changed meanwhile is known by neither digest.
            digest: self.keys.of_source(path).filter(|now| Some(now) == digest),
            chosen,
            units,
            stature: stature.unwrap_or(1.0),
            raw_bytes: AtomicU64::new(0),
        };
        warnings
            .iter()
            .for_each(|warning| problems.warn(path, warning));
        Ok(opened)
    }

    /// Refuses a file whose chosen animations are too much together.
    pub fn check_limits(&self, opened: &Opened, pack: Option<&PackRig>) -> Result<()> {
        let options = self.options(opened, pack)?;
        let checked = opened.source.file.check_limits(&opened.chosen, &options);
        checked.map_err(|error| anyhow!("{error}; {FEWER}"))
    }

    /// The tracks of the first animation that is chosen, outside a pack.
    pub fn first_rig(&self, opened: &Opened) -> Result<Animation> {
        let options = self.options(opened, None)?;
        opened.source.tracks(opened.chosen[0], &options)
    }

    /// Those of a clip, to which the rules that pass `applies` are added.
    pub fn settings(&self, applies: impl Fn(&Rule) -> bool, remarks: &mut Remarks) -> Settings {
        let mut settings = self.recipe.settings.clone();
        for rule in self.rules.iter().filter(|rule| applies(rule)) {
            rule.apply(&mut settings);
            remarks.matched.insert(rule.pattern.clone());
        }
        remarks.has_additive |= settings.additive.is_some();
        settings
    }

    /// Warns of what the settings file leaves unused.
    pub fn check_rules(&self, remarks: &mut Remarks) {
        let Some(path) = &self.recipe.rules else {
            return;
        };
        for Rule { pattern, .. } in &self.rules {
            if !remarks.matched.contains(pattern) {
                (remarks.problems).warn(path, &format!("no clip matches {pattern:?}"));
            }
        }
        if !remarks.has_additive {
            self.recipe.base.warn_unused(&mut remarks.problems);
        }
    }

    /// Whether nothing that the user gave says what a length in a Biovision file means.
    fn may_go_by_size(&self) -> bool {
        let recipe = self.recipe;
        recipe.read.unit.or(recipe.settings.precision).is_none()
            && !matches!(recipe.between, Some(Between::Within(_)))
            && !self.reader.skeleton_has_unit()
    }

    /// Those to read a source's animations with.
    fn options(&self, opened: &Opened, pack: Option<&PackRig>) -> Result<Options> {
        let mut options = self.reader.options(&opened.source, opened.units)?;
        options.skeleton = pack.map(|it| it.joints.clone()).or(options.skeleton);
        options.sample_rate = self.recipe.rate;
        Ok(options)
    }

    /// A clip and its bytes. `known` is the last entry of that name, with the bytes that are there
    /// now; it is returned if it is up to date. `advance` is told the share of the work done.
    pub fn update(
        &self,
        order: &Order,
        known: Option<(&Entry, Vec<u8>)>,
        advance: &mut dyn FnMut(f64),
    ) -> Result<(Entry, Vec<u8>)> {
        order.opened.check_total()?;
        let (key, source) = (self.keys.of_clip(order), &order.opened.source);
        let is_up_to_date = |(entry, bytes): &(&Entry, Vec<u8>)| {
            (key.is_some() && entry.key == key)
                && (entry.listing.has_page() || !order.wants_page)
                && entry.digest == Digest::of_bytes(bytes)
        };
        let (entry, bytes) = match known.filter(is_up_to_date) {
            Some((entry, bytes)) => {
                let mut entry = entry.clone();
                entry.listing = entry.listing.placed(order.path, &source.path);
                (entry, bytes)
            }
            None => {
                let made = self.make_near_enough(order, advance);
                let made = made.map_err(|error| source.locate(order.index, error))?;
                let entry = Entry {
                    name: order.name.to_owned(),
                    key,
                    digest: Digest::of_bytes(&made.bytes),
                    listing: made.summary.into_listing(),
                    warnings: made.animation.warnings,
                    origin: None,
                    is_new: true,
                };
                (entry, made.bytes)
            }
        };
        (order.opened.raw_bytes).fetch_add(entry.listing.raw_bytes as u64, Relaxed);
        Ok((entry, bytes))
    }

    /// Import chooses the rate for blends of whole poses that compose as matrices. An additive
    /// clip, or one that keeps its scale separate, can need more.
    fn make_near_enough(&self, order: &Order, advance: &mut dyn FnMut(f64)) -> Result<Made> {
        /// The error of straight lines through a smooth curve halves with each such step.
        const GROWTH: f64 = 1.4;
        let (opened, settings) = (order.opened, order.settings);
        let unit = opened.units.clip;
        let mut options = self.options(opened, order.pack)?;
        let rig = opened.source.tracks(order.index, &options)?;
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
        let pack_rest_pose = order.pack.map(|it| it.rest_pose);
        let compressed =
            settings.compress(&subject, options, units.clip, pack_rest_pose, advance)?;
        let rest_pose = pack_rest_pose.unwrap_or(&animation.rest_pose);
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
