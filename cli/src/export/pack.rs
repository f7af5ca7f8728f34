//! The clips of a pack that are to be exported.

use super::Args;
use super::decoded::{self, Decoded};
use crate::output::Problems;
use crate::pack::names;
use crate::stored::{self, Stored};
use anyhow::{Context, Result, ensure};

/// There is at least one.
pub fn read(args: &Args, problems: &mut Problems) -> Result<Vec<Decoded>> {
    let pack = stored::read_pack(&args.clip)?;
    let (mut clips, mut raw_bytes, mut has_additive) = (Vec::new(), 0usize, false);
    for index in names::select(&pack, args.animation.as_slice())? {
        let stored = Stored::extract(&pack, &args.clip, index)?;
        let clip = stored.open(None)?;
        let name = clip.name().unwrap_or_default();
        let is_additive = clip.info().additive.is_some();
        has_additive |= is_additive;
        if is_additive && args.source.is_none() {
            let cause = format!("the additive clip {name:?} is left out; its base needs --source");
            problems.warn(&args.clip, &cause);
            continue;
        }
        raw_bytes = raw_bytes.saturating_add(stored::raw_bytes(&clip));
        decoded::check_size(raw_bytes)?;
        let decoded = decoded::read(args, &stored, problems);
        clips.push(decoded.with_context(|| format!("clip {name:?}"))?);
    }
    ensure!(
        !clips.is_empty(),
        "an additive clip does not hold its base; give --source"
    );
    if !has_additive {
        for path in [&args.source, &args.read.skeleton, &args.base.base]
            .into_iter()
            .flatten()
        {
            problems.warn(path, "it is not used, since no clip is additive");
        }
    }
    Ok(clips)
}
