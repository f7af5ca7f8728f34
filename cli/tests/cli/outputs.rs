//! What a run leaves on the disk.

use crate::support::*;
use std::fs::File;
use std::time::SystemTime;

#[test]
fn a_file_whose_bytes_are_unchanged_keeps_its_date() {
    let folder = Folder::new();
    let line = "compress sway.bvh --report page.html --force";
    let is_old =
        |name| folder.path(name).metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    folder.run(0, line);
    for name in ["sway.bxb", "page.html"] {
        let file = File::options().write(true).open(folder.path(name));
        file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    folder.run(0, line);
    assert!(is_old("sway.bxb") && is_old("page.html"));
    folder.run(0, "compress sway.bvh --precision 1mm");
    assert!(!is_old("sway.bxb"));
}

#[test]
fn a_clip_never_replaces_an_input() {
    let folder = Folder::new();
    folder.write("x.bxb", sway(1.0));
    for line in [
        "compress x.bxb",
        "compress x.bxb -o ./x.bxb",
        "compress sway.bvh --skeleton x.bxb -o x.bxb",
    ] {
        folder.run(1, line).complains("is an input");
        assert_eq!(folder.read("x.bxb"), sway(1.0).as_bytes());
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_whole_clips_and_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let folder = Folder::new();
    folder.write("many.gltf", waves(&["a"; 3000]));
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let mut command = boxbone();
        command.args(["compress", "many.gltf", "-j", "16", "-o", name]);
        let mut child = command.current_dir(folder.path("")).spawn().unwrap();
        while !folder.path(name).exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{name} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        for file in folder.list(name) {
            assert!(file.ends_with(".bxb"), "{file}");
            folder.clip(&format!("{name}/{file}"));
        }
    }
}
