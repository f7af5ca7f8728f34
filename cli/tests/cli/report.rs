//! `--report`.

use crate::support::*;

fn page(folder: &Folder) -> String {
    String::from_utf8(folder.read("page.html")).unwrap()
}

#[test]
fn the_page_has_every_clip_and_failure_and_loads_nothing() {
    let folder = Folder::new();
    folder.run(
        1,
        "compress sway.bvh wave.gltf absent.bvh --report page.html",
    );
    let page = page(&folder);
    for (part, count) in [
        ("class=\"bytes\"", 2),
        ("class=\"heat-map\"", 2),
        ("class=\"decoded\"", 6),
        ("absent.bvh: cannot be read", 1),
    ] {
        assert_eq!(page.matches(part).count(), count, "{part}");
    }
    for outside in ["<script", "<link", "src=", "url(", "://", "NaN"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn the_heat_map_marks_exactly_the_cells_over_the_precision() {
    let folder = Folder::new();
    let beyond = "<path stroke=\"#e0261c\" d=";
    folder.run(0, "compress sway.bvh --report page.html");
    assert!(page(&folder).contains(&format!("{beyond}\"\"")));

    folder.write("sway.bvh", sway(25.0).replace("\n21 ", "\n22 "));
    folder.run(1, "verify sway.bxb sway.bvh --report page.html");
    assert!(page(&folder).contains(&format!("{beyond}\"M7 0h1M7 1h1M7 2h1\"")));
    assert!(page(&folder).contains("The skeleton at sample 7"));
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let file = ["Épaule", "Hips", "smile", "blink"]
        .iter()
        .fold(WAVE.to_owned(), |text, name| text.replace(name, "<i x='&"));
    folder.write("'a&.gltf", file);
    folder.run(1, "compress 'a&.gltf <i>.bvh --report page.html");
    let page = page(&folder);
    assert!(page.contains("&#60;i x=&#39;&#38;") && page.contains("&#39;a&#38;.gltf"));
    assert!(!page.contains("<i"));
}
