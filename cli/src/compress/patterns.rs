//! `PATTERN=VALUE`: a setting for the tracks whose names match.

use wildmatch::WildMatch;

#[derive(Clone, Debug)]
pub struct ForNames<T> {
    pattern: String,
    value: T,
}

impl<T: Copy> ForNames<T> {
    pub fn parse(
        text: &str,
        parse_value: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Self, String> {
        let (pattern, value) = text.rsplit_once('=').ok_or("expected PATTERN=VALUE")?;
        Ok(Self {
            pattern: pattern.to_owned(),
            value: parse_value(value)?,
        })
    }
}

/// A value for each name: that of the last rule that matches it, or else its entry in `values`.
pub fn resolve<T: Copy>(rules: &[ForNames<T>], names: &[String], mut values: Vec<T>) -> Vec<T> {
    for rule in rules {
        let pattern = WildMatch::new(&rule.pattern);
        for (value, _) in values
            .iter_mut()
            .zip(names)
            .filter(|(_, name)| pattern.matches(name))
        {
            *value = rule.value;
        }
    }
    values
}

/// The patterns that match none of `names`.
pub fn unmatched<'a, T>(
    rules: &'a [ForNames<T>],
    names: &[String],
) -> impl Iterator<Item = &'a str> {
    rules
        .iter()
        .map(|rule| rule.pattern.as_str())
        .filter(|pattern| {
            let pattern = WildMatch::new(pattern);
            !names.iter().any(|name| pattern.matches(name))
        })
}
