//! The bar that shows how much has been compressed.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    /// `total` is the weight of all the parts.
    pub fn new(total: u64) -> Result<Self> {
        let style =
            ProgressStyle::with_template("compressing {wide_bar} {percent:>3}%  {elapsed}")?;
        let bar = ProgressBar::new(total).with_style(style);
        bar.tick();
        Ok(Self(bar))
    }

    /// Runs one part, which may say what share of itself is done.
    pub fn part<T>(&self, weight: f64, work: impl FnOnce(&mut dyn FnMut(f64)) -> T) -> T {
        let mut shown = 0;
        let mut advance = |share: f64| {
            let reached = shown.max((share * weight) as u64);
            self.0.inc(reached - std::mem::replace(&mut shown, reached));
        };
        let result = work(&mut advance);
        advance(1.0);
        result
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}
