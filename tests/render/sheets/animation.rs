use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::time::Duration;

use stoa::{Animation, AnimationFinished, Clip, Flash};

use super::*;
use crate::scene::{BLACK, Picture};
use crate::stderr::stderr_of;

const TICK: Duration = Duration::from_millis(100);

/// The tick of each `AnimationFinished`, and its clip.
#[derive(Resource, Clone, Default)]
struct Endings(Vec<(u64, String)>);

fn note_endings(mut finished: EventReader<AnimationFinished>, time: Res<Time>, mut endings: ResMut<Endings>) {
    endings.0.extend(finished.read().map(|event| (time.fixed().steps(), event.clip.to_string())));
}

fn with_clips(sheet: SpriteSheet) -> SpriteSheet {
    let walk = Clip::timed([(1, 2 * TICK), (2, TICK), (3, TICK)]);
    sheet.clip("walk", walk).clip("fall", Clip::new([3, 0], 2 * TICK).once())
}

/// Makes it tick ten times a second, and returns a sprite with two clips.
fn set_up(app: &mut App) -> Sprite {
    app.add_plugin(SpritePlugin).configure(|settings| settings.tick_rate = 10);
    app.init_resource::<Endings>().add_systems(FixedUpdate, note_endings);
    Sprite::new(assets(app).add("hero", with_clips(four_frames(app))))
}

fn frame_of(app: &App, entity: Entity) -> u32 {
    app.world().get::<Sprite>(entity).unwrap().frame
}

#[test]
fn clips_run_as_the_tags_of_aseprite_do() {
    let clip = || Clip::timed([(0, TICK), (1, 2 * TICK), (2, TICK)]);
    let cases = [
        (clip(), "01120112011201", None),
        (clip().reversed(), "21102110211021", None),
        (clip().times(2), "01120112222222", Some(8)),
        (clip().ping_pong(), "01121101121101", None),
        (clip().ping_pong().once(), "01122222222222", Some(4)),
        (clip().ping_pong().times(2), "01121100000000", Some(7)),
        (clip().ping_pong().reversed().times(3), "21101121100000", Some(10)),
        (Clip::new([0, 1], TICK).ping_pong().times(3), "01011111111111", Some(4)),
        (Clip::new([7], TICK).ping_pong().times(3), "77777777777777", Some(3)),
    ];
    for (clip, frames, ticks) in cases {
        assert_eq!(String::from_iter((0..14).map(|tick| clip.frame_at(TICK * tick).to_string())), frames);
        assert_eq!(clip.duration(), ticks.map(|ticks| TICK * ticks), "{frames}");
    }
    for time in [Duration::ZERO, Duration::MAX] {
        assert!(Clip::new([4, 5, 6], time).ping_pong().times(u32::MAX).frame_at(Duration::MAX) >= 4);
    }
}

#[test]
fn an_animation_shows_each_frame_for_its_time_and_ends_with_one_event() {
    let mut app = sprite_app();
    let sprite = set_up(&mut app);
    let hero = app.world_mut().spawn((sprite.clone(), Animation::new("walk"), Transform::from_xy(50.0, 50.0)));
    let puff = (Cosmetic, sprite, Animation::new("fall").despawn_when_finished(), Transform::from_xy(90.0, 50.0));
    app.world_mut().spawn(puff);
    for (hero, puff) in [(GREEN, WHITE), (BLUE, RED), (WHITE, RED), (GREEN, BLACK)] {
        app.step(TICK);
        Picture::of(&mut app).expect(50, 50, hero).expect(90, 50, puff);
    }
    for expected in [WHITE, RED, RED, RED, RED, RED] {
        app.world_mut().get_mut::<Animation>(hero).unwrap().play("fall");
        app.step(TICK);
        Picture::of(&mut app).expect(50, 50, expected);
    }
    assert!(app.world().get::<Animation>(hero).unwrap().is_finished());
    assert_eq!(app.world().resource::<Endings>().0, [(9, "fall".into())]);
}

#[test]
fn it_rolls_back_is_in_the_checksum_and_is_the_same_on_any_threads() {
    let checksums = [1, 4].map(|threads| {
        let mut app = App::new();
        let sprite = set_up(app.threads(threads));
        let animation = |index: usize| Animation::new(["walk", "fall"][index % 2]).speed(index as f32 / 2000.0);
        app.world_mut().spawn_batch((0..3000).map(|index| (sprite.clone(), animation(index).despawn_when_finished())));
        let hero = app.world_mut().spawn((sprite, Animation::new("walk"), Flash::new(9 * TICK)));
        app.tick();
        let (snapshot, play) = (app.snapshot().unwrap(), |app: &mut App| (0..6).for_each(|_| app.tick()));
        play(&mut app);
        let checksum = app.world().checksum();
        app.restore(&snapshot).unwrap();
        play(&mut app);
        assert_eq!((app.world().checksum(), frame_of(&app, hero)), (checksum, 3));
        app.world_mut().get_mut::<Animation>(hero).unwrap().elapsed += Duration::from_nanos(1);
        assert_ne!(app.world().checksum(), checksum);
        checksum
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[cfg(feature = "serde")]
#[test]
fn it_is_saved_with_its_sprite() {
    for save in [SavedGame::text, SavedGame::binary] {
        let mut apps = [App::new(), App::new()];
        let [sprite, _kept] = apps.each_mut().map(set_up);
        let [old, new] = &mut apps;
        let batch = stoa::SpriteBatch::from_iter([(Vec2::ONE, Sprite::circle(2.0)), (Vec2::X, sprite.clone())]);
        old.world_mut().spawn((sprite.z(2.0), Animation::new("walk"), Flash::new(9 * TICK), batch));
        (0..2).for_each(|_| old.tick());
        new.load(&save(old.world()).unwrap()).unwrap();
        let [old, new] = apps.each_mut().map(|app| {
            app.tick();
            format!(
                "{:?}",
                app.world_mut().query::<(&Sprite, &Animation, &Flash, &stoa::SpriteBatch)>().single().unwrap()
            )
        });
        assert!(old == new && old.contains("frame: 3"), "{old}\n{new}");
    }
}

#[test]
fn a_tick_waits_for_a_slow_sheet_but_a_cosmetic_animation_does_not() {
    let mut app = App::new();
    set_up(&mut app);
    let ((open, gate), sheet) = (channel(), with_clips(four_frames(&app)));
    let gate = Mutex::new(gate);
    app.register_asset_loader(&["slow"], move |_| {
        gate.lock().unwrap().recv()?;
        std::thread::sleep(Duration::from_millis(30));
        Ok(sheet.clone())
    });
    app.tick();
    let sprite = Sprite::new(assets(&app).load_bytes_as::<SpriteSheet>("hero.slow", b"x"));
    let spark = app.world_mut().spawn((Cosmetic, sprite.clone(), Animation::new("walk")));
    app.step(TICK);
    assert_eq!(frame_of(&app, spark), 0);

    let hero = app.world_mut().spawn((sprite, Animation::new("walk")));
    open.send(()).unwrap();
    app.tick();
    assert_eq!(frame_of(&app, hero), 1);
}

#[test]
fn an_unknown_clip_is_reported_once() {
    let log = stderr_of(|| {
        let mut app = App::new();
        let sprite = set_up(&mut app);
        app.world_mut()
            .spawn_batch([sprite.clone(), sprite, Sprite::circle(1.0)].map(|it| (it, Animation::new("wlak"))));
        (0..3).for_each(|_| app.tick());
    });
    assert_eq!(log.matches(r#"hero has no clip `wlak`: its clips are ["fall", "walk"]"#).count(), 1, "{log}");
    assert_eq!(log.matches("`wlak` cannot be played on a sprite that has no sheet").count(), 1, "{log}");
}
