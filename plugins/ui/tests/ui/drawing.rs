//! Pixels and uploads. `STOA_PICTURES=folder` saves the pictures.

use std::sync::LazyLock;

use stoa::{SpriteFrame, SpriteSheet, Texture};
use stoa_ui::egui_plot::{Line, Plot, PlotPoints};

use super::*;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

fn gallery(scale_factor: f32) -> App {
    let size = [320.0, 300.0].map(|side: f32| (side * scale_factor) as u32);
    let mut app = App::new();
    app.threads(1).add_plugin(RenderPlugin::offscreen(size).unwrap().scale_factor(scale_factor));
    let assets = app.add_plugin(UiPlugin::default()).world().resource::<Assets>();
    let image = assets.add("stripes", Image::new([3, 1], [RED, GREEN, BLUE]));
    let turned = SpriteFrame::new(image.clone()).rect([1, 0], [2, 1]).rotated().trimmed([1, 0], [2, 2]);
    let sheet = assets.add("sheet", SpriteSheet::new([turned]).nearest());
    app.add_systems(Update, move |gui: Gui| {
        gui.root_ui(|ui| {
            egui::CentralPanel::default().frame(egui::Frame::NONE.fill(egui::Color32::BLACK)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    let stripes = gui.image(Texture::new(image.clone()).nearest());
                    ui.add(stripes.fit_to_original_size(20.0).alt_text("image"));
                    ui.add(gui.sprite(&sheet, 0).fit_to_original_size(20.0).alt_text("sprite"));
                    ui.add(gui.sprite(&sheet, 7).alt_text("missing"));
                });
                ui.painter().hline(200.0..=300.0, 11.0, (2.0, egui::Color32::WHITE));
                _ = ui.button("Sphinx of black quartz, judge my vow");
                ui.add(egui::Slider::new(&mut 0.4, 0.0..=1.0).text("Volume"));
                let sine = PlotPoints::from_explicit_callback(f64::sin, 0.0..9.0, 90);
                Plot::new("plot").show(ui, |plot| plot.line(Line::new("sine", sine)));
            });
        });
    });
    app
}

#[test]
fn images_and_edges_are_exact_at_each_scale_factor_and_a_still_ui_uploads_nothing() {
    for scale in [1.0, 1.5, 2.0] {
        let mut app = gallery(scale);
        let [image, sprite, missing] = ["image", "sprite", "missing"].map(|label| app.widget(label).rect.min);
        let renderer = app.frames(2).world().resource::<Renderer>();
        assert_eq!(renderer.stats().upload_bytes, 0);
        let picture = renderer.capture().unwrap();
        if let Some(folder) = std::env::var_os("STOA_PICTURES") {
            picture.save_png(std::path::Path::new(&folder).join(format!("ui_{scale}.png"))).unwrap();
        }
        let pixel = |x: u32, y: u32| picture.pixels()[(y * picture.size()[0] + x) as usize];
        let at =
            |corner: Vec2, [x, y]: [f32; 2]| pixel(((corner.x + x) * scale) as u32, ((corner.y + y) * scale) as u32);
        assert_eq!([10.0, 30.0, 50.0].map(|x| at(image, [x, 10.0])), [RED, GREEN, BLUE]);
        let quarters = [[10.0, 10.0], [30.0, 10.0], [30.0, 30.0]];
        assert_eq!(quarters.map(|offset| at(sprite, offset)), [Color::BLACK, BLUE, GREEN]);
        assert_eq!(at(missing, [0.5, 0.5]), Color::BLACK);

        let across_line = (0..(20.0 * scale) as u32).map(|y| pixel((250.0 * scale) as u32, y));
        let lit = Vec::from_iter(across_line.filter(|&color| color != Color::BLACK));
        assert_eq!(lit, vec![Color::WHITE; (2.0 * scale) as usize], "a line covers whole pixels, with no blur");
    }
}

#[test]
fn a_games_font_and_style_apply() {
    static FONTS: LazyLock<egui::FontDefinitions> = LazyLock::new(Default::default);
    let hack: &[u8] = FONTS.font_data["Hack"].font.as_ref().as_ref();
    let plugin = UiPlugin::default().font(hack).style(|style| style.spacing.interact_size.y = 50.0);
    let mut app =
        game_with(plugin, |gui, form| window(gui, |ui| _ = ["iiii", "WWWW"].map(|text| form.button(ui, text))));
    let [narrow, wide] = ["iiii", "WWWW"].map(|label| app.widget(label).rect.size());
    assert_eq!((narrow, wide.y), (wide, 50.0));
}
