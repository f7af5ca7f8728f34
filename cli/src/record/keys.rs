//! Everything that a result depends on, as one digest. Work whose key is on record is not redone.

use super::Digest;
use crate::compress::order::Order;
use crate::compress::recipe::Recipe;
use crate::compress::rules::Rule;
use std::{env, fmt::Debug, path::Path, path::PathBuf};

/// What all of a run's keys share.
pub struct Keys<'a> {
    recipe: &'a Recipe,
    /// Two builds with one version number may differ, so this is of the command's own file too.
    program: Digest,
    skeleton: Option<Digest>,
    base: Option<Digest>,
    rules: Digest,
}

impl<'a> Keys<'a> {
    pub fn new(recipe: &'a Recipe, rules: &[Rule]) -> Self {
        let program = env::current_exe().ok().and_then(|it| Digest::of_file(&it));
        let of_source = |path: &Option<PathBuf>| {
            Digest::of_source(path.as_ref()?, recipe.read.allow_outside_buffers)
        };
        Self {
            recipe,
            program: Digest::of_value(&(env!("CARGO_PKG_VERSION"), program)),
            skeleton: of_source(&recipe.read.skeleton),
            base: of_source(&recipe.base.base),
            rules: Digest::of_value(&rules),
        }
    }

    pub fn of_source(&self, path: &Path) -> Option<Digest> {
        Digest::of_source(path, self.recipe.read.allow_outside_buffers)
    }

    /// For all that a command makes of some sources and says about them. `own` has their digests,
    /// and the paths and options that are not in the recipe.
    pub fn of_run(&self, own: &impl Debug) -> Digest {
        let files = (&self.program, &self.skeleton, &self.base, &self.rules);
        Digest::of_value(&(files, self.recipe, own))
    }

    /// For one clip, wherever its source lies and whatever else is made with it.
    pub fn of_clip(&self, order: &Order) -> Option<Digest> {
        // Without `..`, so that a new option cannot be forgotten here.
        let Recipe {
            animation: _,
            rate,
            between,
            read,
            output_unit,
            rules: _,
            settings: _,
            base,
        } = self.recipe;
        let opened = order.opened;
        let source = (opened.digest.as_ref()?, opened.source.path.file_name());
        let sampling = (
            rate,
            between,
            read,
            output_unit,
            opened.units,
            opened.stature,
        );
        let skeletons = (&self.skeleton, order.pack.map(|pack| &pack.digest));
        let base = order.settings.additive.map(|_| (base, &self.base));
        let clip = (
            source,
            order.index,
            sampling,
            skeletons,
            order.settings,
            base,
        );
        Some(Digest::of_value(&(&self.program, clip)))
    }
}
