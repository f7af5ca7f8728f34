//! The tests' scenes, for `scripted_games.cpp`.

use crate::games::{Change, Game, Games};
use crate::{Aabb, Random};

/// What a script starts with.
#[repr(C)]
pub struct Opening {
    name: *const u8,
    name_length: usize,
    frames: usize,
    bodies: usize,
    first_static: usize,
}

type OnChange = extern "C" fn(context: *mut (), body: usize, is_new: bool, to: &Aabb);

/// One of the usual scenes or of the piles, or null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn script_create(
    is_pile: bool,
    index: usize,
    seed: u64,
    scale: f32,
) -> Option<Box<Game>> {
    let random = Random(seed);
    let mut games = Games { random, scale };
    let all = if is_pile {
        games.piles()
    } else {
        games.usual()
    };
    all.into_iter().nth(index).map(Box::new)
}

#[unsafe(no_mangle)]
pub extern "C" fn script_destroy(_: Box<Game>) {}

#[unsafe(no_mangle)]
pub extern "C" fn script_opening(game: &Game) -> Opening {
    Opening {
        name: game.name.as_ptr(),
        name_length: game.name.len(),
        frames: game.frames,
        bodies: game.boxes.len(),
        first_static: game.first_static,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn script_box(game: &Game, body: usize) -> Aabb {
    game.boxes[body].expect("these scenes keep every body")
}

#[unsafe(no_mangle)]
pub extern "C" fn script_play(
    game: &mut Game,
    frame: usize,
    on_change: OnChange,
    context: *mut (),
) {
    for (body, change) in (game.rule)(frame, &game.boxes) {
        let (Change::Move(to) | Change::Replace(to)) = change else {
            unreachable!("these scenes keep every body");
        };
        game.boxes[body] = Some(to);
        on_change(context, body, matches!(change, Change::Replace(_)), &to);
    }
}
