//! How a command that makes clips goes about it. None of these options changes a result.

use crate::output::to_standard_error;
use crate::record::Entry;
use anyhow::Result;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub struct BuildArgs {
    /// The number of threads [default: one for each processor]
    #[arg(short, long, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    /// Compress every clip, also those that are up to date
    #[arg(long)]
    pub force: bool,
    /// Say on standard error which clips were made, and which were up to date
    #[arg(short, long)]
    verbose: bool,
}

impl BuildArgs {
    pub fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let count = self.jobs.map_or(0, NonZeroUsize::get);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(count).build()?;
        Ok(threads.install(work))
    }

    pub fn tell(&self, clips: &[Entry]) {
        for clip in clips.iter().filter(|_| self.verbose) {
            let state = if clip.is_new { "made" } else { "up to date" };
            to_standard_error(state, &clip.listing.clip);
        }
    }
}
