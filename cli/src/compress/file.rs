//! One source's clips, each in a file of its own. Only those that are out of date are made.

use super::Args;
use super::maker::Maker;
use super::order::{Opened, Order};
use super::rules::Rule;
use crate::discover::Found;
use crate::output::{Existing, Inputs, Problems, Progress, write_file};
use crate::record::{Digest, Entry, Record, Remarks, prune::Origin};
use crate::source::Source;
use crate::{naming, stored};
use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// What all of a run's files share.
pub struct Run<'a> {
    pub args: &'a Args,
    pub maker: Maker<'a>,
    pub inputs: Inputs,
    pub bar: Progress,
}

/// One source of a run.
pub struct Job<'a> {
    pub file: &'a Found,
    /// What its clips' names start with.
    pub stem: &'a Path,
    /// Its part of the progress bar.
    pub weight: f64,
}

impl Run<'_> {
    /// Brings the source's clips up to date, and returns its record.
    pub fn compress(&self, job: &Job) -> Record {
        let (args, path) = (self.args, &job.file.path);
        let place = Record::path(args.folder(), job.stem);
        let (old, digest) = (Record::load(&place), self.maker.keys.of_source(path));
        let options = (&args.output, args.results.strict, job.file.is_in_folder);
        let key_for = |digest: &Digest| self.maker.keys.of_run(&(digest, path, job.stem, options));
        if (digest.as_ref()).is_some_and(|it| self.is_up_to_date(&old, &key_for(it))) {
            return self.bar.part(job.weight, |_| old);
        }

        let mut new = Record::default();
        let problems = &mut new.remarks.problems;
        let opened = self.open(path, digest.as_ref(), problems);
        let digest = match job.file.check(opened, problems) {
            Some(opened) => {
                new.clips = self.compress_clips(job, &opened, &old, &mut new.remarks);
                opened.digest
            }
            None => self.bar.part(job.weight, |_| digest),
        };

        let is_sound = new.remarks.problems.errors.is_empty();
        new.key = digest.as_ref().filter(|_| is_sound).map(key_for);
        let origin = Origin::new(path, args.folder(), args.names_one_clip());
        (new.clips.iter_mut()).for_each(|it| it.origin.clone_from(&origin));
        let replaced = HashSet::<_>::from_iter(new.clips.iter().map(|it| &it.name));
        let older = old.clips.into_iter().chain(old.older);
        new.older = older.filter(|it| !replaced.contains(&it.name)).collect();
        if !new.clips.is_empty() || (is_sound && !self.is_barred(&new.remarks.problems)) {
            new.save(&place);
        }
        new
    }

    fn is_up_to_date(&self, record: &Record, key: &Digest) -> bool {
        let is_intact = |entry: &Entry| {
            let path = self.args.folder().join(&entry.name);
            self.inputs.protect(&path).is_ok()
                && stored::read(&path).is_ok_and(|it| Digest::of_bytes(&it) == entry.digest)
        };
        !self.args.build.force
            && record.answers(key, self.args.results.wants_report())
            && record.clips.iter().all(is_intact)
    }

    fn is_barred(&self, problems: &Problems) -> bool {
        self.args.results.strict && !problems.warnings.is_empty()
    }

    fn open(
        &self,
        path: &Path,
        digest: Option<&Digest>,
        problems: &mut Problems,
    ) -> Result<Opened> {
        let opened = self.maker.open(path, digest, problems)?;
        ensure!(
            opened.chosen.len() == 1 || !self.args.names_one_clip(),
            "--output names one clip, but there are {} animations; name a folder, or choose one \
             with --animation",
            opened.chosen.len()
        );
        self.maker.check_limits(&opened, None)?;
        Ok(opened)
    }

    /// Those that were written, or were there already.
    fn compress_clips(
        &self,
        job: &Job,
        opened: &Opened,
        old: &Record,
        remarks: &mut Remarks,
    ) -> Vec<Entry> {
        let (args, source) = (self.args, &opened.source);
        let names = naming::clip_paths(job.stem, &source.names, !source.is_biovision());
        let settings = Vec::from_iter(opened.chosen.iter().map(|&index| {
            let applies = |rule: &Rule| applies_to(rule, job.file, source, index);
            self.maker.settings(applies, remarks)
        }));
        remarks.has_biovision = source.is_biovision();
        remarks.clip_names = names.iter().map(Into::into).collect();
        // A fault in the rig is reported when a clip is made.
        if let Ok(rig) = self.maker.first_rig(opened) {
            let mut said = BTreeSet::new();
            let warnings = settings.iter().flat_map(|it| it.unmatched_patterns(&rig));
            for warning in warnings.filter(|it| said.insert(it.clone())) {
                remarks.problems.warn(&source.path, &warning);
            }
        }
        if self.is_barred(&remarks.problems) {
            return self.bar.part(job.weight, |_| Vec::new());
        }

        let known = old.entries().filter(|_| !args.build.force);
        let known = HashMap::<_, _>::from_iter(known.map(|it| (Path::new(&it.name), it)));
        let share = job.weight / opened.chosen.len() as f64;
        let chosen = opened.chosen.par_iter().zip(&settings).with_max_len(1);
        let results = chosen.map(|(&index, settings)| {
            let name = args.only_clip().unwrap_or(&names[index]);
            let order = Order {
                opened,
                index,
                settings,
                name: name.as_os_str(),
                path: &args.folder().join(name),
                pack: None,
                wants_page: args.results.wants_report(),
            };
            let known = known.get(name).copied();
            (self.bar).part(share, |advance| self.compress_clip(&order, known, advance))
        });
        let results = results.collect::<Vec<_>>();
        if (remarks.problems.check(&source.path, opened.check_total())).is_none() {
            return Vec::new();
        }

        let stored = results
            .into_par_iter()
            .zip(&opened.chosen)
            .map(|(result, &index)| {
                let (entry, bytes) = result?;
                let is_stored = self.store(&entry, &bytes);
                Ok((
                    entry,
                    is_stored.map_err(|error| source.locate(index, error))?,
                ))
            });
        let (mut clips, mut warnings) = (Vec::new(), Vec::new());
        for (&index, result) in opened.chosen.iter().zip(stored.collect::<Vec<_>>()) {
            if let Some((entry, is_stored)) = remarks.problems.check(&source.path, result) {
                warnings.push((source.label(index), entry.warnings.clone()));
                clips.extend(is_stored.then_some(entry));
            }
        }
        remarks.problems.warn_of_animations(&source.path, warnings);
        clips
    }

    fn compress_clip(
        &self,
        order: &Order,
        known: Option<&Entry>,
        advance: &mut dyn FnMut(f64),
    ) -> Result<(Entry, Vec<u8>)> {
        self.inputs.protect(order.path)?;
        if let Some(fault) = self.args.recipe.fault_in(order.settings) {
            return Err(order.opened.source.locate(order.index, anyhow!(fault)));
        }
        let known = known.and_then(|entry| Some((entry, stored::read(order.path).ok()?)));
        self.maker.update(order, known, advance)
    }

    /// Returns whether the clip is now in its file, which `--strict` may forbid.
    fn store(&self, entry: &Entry, bytes: &[u8]) -> Result<bool> {
        if self.args.results.strict && !entry.warnings.is_empty() {
            return Ok(false);
        }
        if let Some(fault) = entry.listing.fault().filter(|_| self.args.results.strict) {
            bail!(fault);
        }
        write_file(
            &self.args.folder().join(&entry.name),
            bytes,
            Existing::Replace,
        )?;
        Ok(true)
    }
}

/// A rule is for the animations whose name it matches, and for a file's only animation if it
/// matches the file's name. Only a pattern with `@` or `/` sees more, so that `Walk*` does not take
/// all of `Walker.glb`.
fn applies_to(rule: &Rule, file: &Found, source: &Source, index: usize) -> bool {
    let (name, is_only) = (&source.names[index], source.names.len() == 1);
    let whole = file.relative.with_extension("");
    let parts = Vec::from_iter(whole.iter().map(|part| part.to_string_lossy()));
    let stem = match rule.pattern.contains('/') {
        true => parts.join("/"),
        false => parts.last().cloned().unwrap_or_default().into_owned(),
    };
    rule.matches(name)
        || (is_only && rule.matches(&stem))
        || (rule.pattern.contains(['@', '/'])
            && rule.matches(&naming::qualified(&stem, name, index)))
}
