//! The library's enums, by the words that the command line uses for them.

use boxbone::SimdLevel;
use boxbone::clip::{Additive, Effort, Estimate, Looping, Mode, Promise, ScaleComposition};
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    const NAMES: &[(&str, Self)];

    fn word(self) -> &'static str {
        let known = Self::NAMES.iter().find(|(_, value)| *value == self);
        known.map_or("unknown", |(word, _)| word)
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::NAMES.iter().map(|(word, _)| word)).try_map(|given| {
            let known = Self::NAMES.iter().find(|(word, _)| *word == given);
            known.map(|(_, value)| *value).ok_or("unknown value")
        })
    }
}

impl Named for Additive {
    const NAMES: &[(&str, Self)] = &[
        ("relative", Self::Relative),
        ("multiplied-scale", Self::MultipliedScale),
        ("one-plus-scale", Self::OnePlusScale),
    ];
}

impl Named for Effort {
    const NAMES: &[(&str, Self)] = &[("normal", Self::Normal), ("high", Self::High)];
}

impl Named for Estimate {
    const NAMES: &[(&str, Self)] = &[
        ("all-descendants", Self::AllDescendants),
        ("furthest-descendant", Self::FurthestDescendant),
        ("own-shell", Self::OwnShell),
    ];
}

impl Named for Looping {
    const NAMES: &[(&str, Self)] = &[("clamp", Self::Clamp), ("wrap", Self::Wrap)];
}

impl Named for Mode {
    const NAMES: &[(&str, Self)] = &[
        ("blend-safe", Self::BlendSafe),
        ("smallest", Self::Smallest),
    ];
}

impl Named for Promise {
    const NAMES: &[(&str, Self)] = &[("samples", Self::Samples), ("any-time", Self::AnyTime)];
}

impl Named for ScaleComposition {
    const NAMES: &[(&str, Self)] = &[("matrix", Self::Matrix), ("separate", Self::Separate)];
}

impl Named for SimdLevel {
    const NAMES: &[(&str, Self)] = &[
        ("scalar", Self::Scalar),
        ("sse4.1", Self::Sse41),
        ("avx2", Self::Avx2),
        ("neon", Self::Neon),
    ];
}
