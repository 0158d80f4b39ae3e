//! Type and colour. Blue and orange stay apart under every common colour blindness.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, RichText, Stroke, TextStyle, Theme, Ui, vec2,
};

pub struct Palette {
    pub paper: Color32,
    pub panel: Color32,
    pub ink: Color32,
    pub faint_ink: Color32,
    pub line: Color32,
    pub control: Color32,
    pub proposal: Color32,
    pub validation: Color32,
    /// Behind the target and the chosen row.
    pub highlight: Color32,
    pub found: Color32,
    pub trouble: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const LIGHT: Palette = Palette {
    paper: hex(0xFDFCF9),
    panel: hex(0xF4F2ED),
    ink: hex(0x24221F),
    faint_ink: hex(0x67635B),
    line: hex(0xDEDAD1),
    control: hex(0xE8E5DD),
    proposal: hex(0x2C6CB0),
    validation: hex(0xC9731A),
    highlight: hex(0xD7E5F6),
    found: hex(0xFBE7A6),
    trouble: hex(0xFAE3CF),
};

const DARK: Palette = Palette {
    paper: hex(0x1B1C1F),
    panel: hex(0x232529),
    ink: hex(0xE4E1DA),
    faint_ink: hex(0xA09E98),
    line: hex(0x383B41),
    control: hex(0x32353B),
    proposal: hex(0x6FAEEE),
    validation: hex(0xEBA653),
    highlight: hex(0x2A405C),
    found: hex(0x5A4A17),
    trouble: hex(0x54341C),
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }
}

/// The face of the writer's own words.
pub fn serif(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("serif".into()))
}

fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("semibold".into()))
}

pub fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(semibold(13.5))
}

pub fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

pub fn install(ctx: &egui::Context) {
    let faces: [(&str, &'static [u8], _); 3] = [
        ("Inter", include_bytes!("../../assets/fonts/Inter-Regular.otf"), FontFamily::Proportional),
        ("Inter SemiBold", include_bytes!("../../assets/fonts/Inter-SemiBold.otf"), semibold(0.0).family),
        ("Charis", include_bytes!("../../assets/fonts/CharisSIL-Regular.ttf"), serif(0.0).family),
    ];
    for (name, bytes, family) in faces {
        ctx.add_font(FontInsert::new(
            name,
            FontData::from_static(bytes),
            vec![InsertFontFamily { family, priority: FontPriority::Highest }],
        ));
    }
    // Those keys change the size of the text, not of the whole window.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.options_mut(|options| options.fallback_theme = Theme::Light);
    for (theme, palette) in [(Theme::Light, &LIGHT), (Theme::Dark, &DARK)] {
        ctx.style_mut_of(theme, |style| apply(palette, style));
    }
}

/// On Linux, winit doesn't know the system's theme. The desktop's portal does.
#[cfg(target_os = "linux")]
pub fn follow_desktop(ctx: egui::Context) -> mundy::Subscription {
    mundy::Preferences::subscribe(mundy::Interest::ColorScheme, move |preferences| {
        let theme = Theme::from_dark_mode(preferences.color_scheme == mundy::ColorScheme::Dark);
        ctx.options_mut(|options| options.fallback_theme = theme);
        ctx.request_repaint();
    })
}

fn apply(palette: &Palette, style: &mut egui::Style) {
    let sizes = [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)];
    style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
    style.text_styles.insert(TextStyle::Heading, semibold(17.0));
    style.spacing.item_spacing = vec2(8.0, 6.0);
    style.spacing.button_padding = vec2(9.0, 4.0);
    style.spacing.interact_size.y = 24.0;
    style.spacing.menu_margin = 6.into();
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    // A blinking caret would keep an idle window repainting.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.proposal);
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (palette.panel, palette.paper, palette.paper);
    (visuals.weak_text_color, visuals.faint_bg_color) = (Some(palette.faint_ink), palette.control.gamma_multiply(0.5));
    (visuals.window_stroke, visuals.menu_corner_radius) = (Stroke::new(1.0, palette.line), CornerRadius::same(8));
    visuals.selection.bg_fill = palette.highlight.lerp_to_gamma(palette.proposal, 0.2);
    visuals.selection.stroke = Stroke::new(1.0, palette.ink);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, palette.panel, palette.line),
        (&mut widgets.inactive, palette.control, palette.line),
        (&mut widgets.hovered, palette.line, palette.line),
        (&mut widgets.open, palette.line, palette.line),
        (&mut widgets.active, palette.highlight, palette.proposal),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::new(1.0, outline));
        (widget.fg_stroke.color, widget.corner_radius, widget.expansion) = (palette.ink, CornerRadius::same(5), 0.0);
    }
}
