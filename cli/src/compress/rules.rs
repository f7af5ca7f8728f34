//! The TOML file that gives settings to the clips whose names match a pattern.

use super::settings::Settings;
use anyhow::{Context, Result, anyhow, bail};
use clap::Parser;
use std::{fs, path::Path, slice};
use toml::{Table, Value};
use wildmatch::WildMatch;

/// The encoder's options alone, so that a setting is read exactly as on the command line.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Options {
    #[command(flatten)]
    settings: Settings,
}

/// One table of the file.
#[derive(Debug)]
pub struct Rule {
    pub pattern: String,
    matcher: WildMatch,
    /// Each option's name, and settings that hold its value.
    options: Vec<(String, Settings)>,
}

impl Rule {
    pub fn matches(&self, name: &str) -> bool {
        self.matcher.matches(name)
    }

    pub fn apply(&self, settings: &mut Settings) {
        for (option, value) in &self.options {
            settings.take(option, value);
        }
    }
}

/// The rules, in the order of the file.
pub fn read(path: &Path) -> Result<Vec<Rule>> {
    let text = fs::read_to_string(path).context("cannot be read")?;
    let tables = text.parse::<Table>().map_err(|error| {
        let before = text.get(..error.span().map_or(0, |span| span.start));
        let line = before.unwrap_or_default().split('\n').count();
        anyhow!("line {line}: {}", error.message())
    })?;
    let rules = tables.into_iter().map(|(pattern, table)| {
        let Value::Table(table) = table else {
            bail!("{pattern} must come under a pattern for clips' names, such as [\"*\"]");
        };
        let options = table.iter().map(|(key, value)| {
            let name = key.replace('_', "-");
            let settings = read_option(&name, value);
            Ok((
                name,
                settings.with_context(|| format!("[{pattern:?}] {key}"))?,
            ))
        });
        Ok(Rule {
            options: options.collect::<Result<_>>()?,
            matcher: WildMatch::new(&pattern),
            pattern,
        })
    });
    rules.collect()
}

/// `true` is a flag, `false` is the default, and a list or a table repeats the option.
fn read_option(name: &str, value: &Value) -> Result<Settings> {
    let parse = |words: Vec<String>| Options::try_parse_from(words).map(|found| found.settings);
    let defaults = parse(Vec::new())?;
    if !defaults.clone().take(name, &defaults) {
        bail!("this is not an encoder option that one clip can have to itself");
    }
    let with_value = |prefix: &str, value: &Value| match value {
        Value::String(text) => Ok(format!("--{name}={prefix}{text}")),
        Value::Integer(number) => Ok(format!("--{name}={prefix}{number}")),
        Value::Float(number) => Ok(format!("--{name}={prefix}{number}")),
        _ => bail!("expected a string or a number"),
    };
    let words: Result<Vec<String>> = match value {
        Value::Boolean(is_set) => Ok(Vec::from_iter(is_set.then(|| format!("--{name}")))),
        Value::Array(values) => values.iter().map(|value| with_value("", value)).collect(),
        Value::Table(pairs) => {
            let each = pairs.iter().flat_map(|(key, value)| {
                let values = value
                    .as_array()
                    .map_or(slice::from_ref(value), Vec::as_slice);
                (values.iter()).map(move |value| with_value(&format!("{key}="), value))
            });
            each.collect()
        }
        value => with_value("", value).map(|word| vec![word]),
    };
    parse(words?).map_err(|error| {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next();
        anyhow!(Vec::from_iter(cause.unwrap_or_default().lines().map(str::trim)).join(" "))
    })
}
