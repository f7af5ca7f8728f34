//! Other ways of saving the same file give the same animation, or an error that names the cause.

use crate::support::*;
use boxbone::Error::{InvalidFile, UnsupportedFile};

fn common_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let marked = format!("\u{feff}{text}");
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("mixed line ends", text.replacen('\n', "\r\n", 9).into()),
        (
            "blank lines",
            format!("\n{}", text.replace('\n', " \n\t\n")).into(),
        ),
        ("tabs", text.replace(' ', " \t").into()),
        ("no last line end", text.trim_end().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("Latin-1", text.chars().map(|letter| letter as u8).collect()),
        ("UTF-8 with a mark", marked.into()),
    ]
}

#[test]
fn biovision_forms_give_the_same_animation() {
    let (head, frames) = ARM.split_once("MOTION").unwrap();
    let lower = [
        "HIERARCHY",
        "ROOT",
        "JOINT",
        "OFFSET",
        "CHANNELS",
        "End Site",
        "MOTION",
        "Xrot",
    ];
    let lower = lower.iter().fold(ARM.to_owned(), |text, word| {
        text.replace(word, &word.to_lowercase())
    });
    let mut forms = common_forms(ARM);
    forms.extend([
        ("lower case", lower.into()),
        ("no heading", ARM.replace("HIERARCHY", "").into()),
        (
            "upper case",
            ARM.replace("position", "POSITION")
                .replace("Frame", "FRAME")
                .into(),
        ),
        (
            "one line",
            format!("{} MOTION{frames}", head.replace('\n', " ")).into(),
        ),
        (
            "tight braces",
            ARM.replace('\t', "").replace("\n{", "{").into(),
        ),
        ("spaced colons", ARM.replace(": ", " :").into()),
        ("decimal commas", ARM.replace('.', ",").into()),
        (
            "decimal commas in the frames",
            format!("{head}MOTION{}", frames.replace('.', ",")).into(),
        ),
        ("DOS end mark", format!("{ARM}\x1a").into()),
    ]);
    for (form, bytes) in forms {
        assert_eq!(read(bytes), Ok(read(ARM).unwrap()), "{form}");
    }
}

#[test]
fn gltf_forms_give_the_same_animation() {
    let mut forms = common_forms(WAVE);
    forms.extend([
        ("compact, with sorted keys", Gltf::wave().text().into()),
        ("binary", Gltf::wave().binary()),
        (
            "escapes",
            WAVE.replace('É', "\\u00c9").replace('/', "\\/").into(),
        ),
        (
            "decimal indices",
            WAVE.replace("\"count\": 3", "\"count\": 3.0").into(),
        ),
    ]);
    for (form, bytes) in forms {
        assert_eq!(read(bytes), Ok(read(WAVE).unwrap()), "{form}");
    }
}

#[test]
#[cfg(feature = "fbx")]
fn fbx_forms_give_the_same_animations() {
    let text = include_str!("files/wave.fbx");
    // Its names and its first line have spaces of their own.
    for (form, bytes) in common_forms(text).into_iter().filter(|it| it.0 != "tabs") {
        assert_eq!(read(bytes), Ok(read(text).unwrap()), "{form}");
    }
}

#[test]
fn names_in_old_code_pages_are_read() {
    let pages: [(&[u8], &str); 3] = [
        (
            b"\x89\x45\x8c\xa8\x82\xcc\x83\x7b\x81\x5b\x83\x93",
            "右肩のボーン",
        ),
        (
            b"\xd3\xd2\xbc\xe7\xb0\xf2\xb5\xc4\xb9\xc7\xf7\xc0",
            "右肩膀的骨骼",
        ),
        (
            b"\xcf\xf0\xe0\xe2\xee\xe5 \xef\xeb\xe5\xf7\xee",
            "Правое плечо",
        ),
    ];
    for file in [ARM, WAVE] {
        let (before, after) = file.split_once("Épaule").unwrap();
        for (bytes, name) in pages {
            let saved = [before.as_bytes(), bytes, after.as_bytes()].concat();
            assert_eq!(only(read(saved)).joint_names[2], name);
        }
    }
}

#[test]
fn forms_that_cannot_be_read_name_their_cause() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked = Vec::from_iter(ARM.encode_utf16().flat_map(order));
        assert_refused(
            read(unmarked),
            UnsupportedFile,
            "without its byte-order mark",
        );
    }
    let damaged = [b"\xef\xbb\xbf", ARM.as_bytes(), b"\xff"].concat();
    assert_refused(read(damaged), InvalidFile, "not valid UTF-8");
    let utf32: Vec<u8> = ARM
        .chars()
        .flat_map(|letter| u32::from(letter).to_le_bytes())
        .collect();
    assert_refused(read(utf32), UnsupportedFile, "UTF-32");
    assert_refused(
        read(ARM.replace("0.0 0.0 0.0 25", "0.0,0.0,0.0,25")),
        InvalidFile,
        "comma",
    );
    for line_end in ["\n", "\r\n", "\r"] {
        let trailing_comma = WAVE.replace("[2, 0]", "[2, 0,]").replace('\n', line_end);
        assert_refused(
            read(trailing_comma),
            InvalidFile,
            "line 10: not valid JSON at column 22",
        );
    }
}
