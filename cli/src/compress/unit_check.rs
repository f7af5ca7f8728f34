//! Whether a Biovision file's unit gives its skeleton a believable size.

use crate::length::Length;
use boxbone::import::Source;

pub struct Doubt {
    assumed: Length,
    /// The unit that makes the skeleton a person.
    likely: Length,
    size: Length,
}

impl Doubt {
    pub fn about(file: &Source, assumed: Length) -> Option<Self> {
        let likely = Length::METER.times(file.likely_meters_per_unit(assumed.meters));
        (file.meters_per_unit().is_none() && likely != assumed).then(|| Self {
            assumed,
            likely,
            size: assumed.times(file.skeleton_size()),
        })
    }

    /// The skeleton's size in the assumed unit, over a person's.
    pub fn stature(&self) -> f64 {
        self.assumed.over(self.likely)
    }

    /// `precision` is the one that came from the size, if it did.
    pub fn warning(&self, precision: Option<Length>) -> String {
        let outcome = match precision {
            Some(precision) => format!("its precision of {precision} comes from that size"),
            None => "the precision may not mean what you intend".to_owned(),
        };
        format!(
            "with a unit of {}, the skeleton is {} across, so {outcome}; a person would need about \
             --unit {}",
            self.assumed.unit_name(),
            self.size,
            self.likely.unit_name().replace(' ', ""),
        )
    }
}
