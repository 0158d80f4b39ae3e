use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use eframe::egui::ViewportBuilder;

use super::App;
use crate::Folders;
use crate::bert::{DeviceChoice, Precision};
use crate::models::Store;

const NEEDS: &str = "On Linux the window needs an X11 or Wayland display, its client libraries, and a Vulkan or \
    OpenGL driver. Without a GPU, Mesa's software driver will do. On Debian:\n  \
    apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libvulkan1 mesa-vulkan-drivers";

/// All that the window takes from outside.
pub struct Launch {
    pub file: Option<PathBuf>,
    /// These two overrule the settings, for this run only.
    pub model: Option<String>,
    pub device: Option<DeviceChoice>,
    pub precision: Precision,
    pub folders: Folders,
    pub store: Store,
    /// Without them, the window asks for paths itself.
    pub has_system_dialogs: bool,
}

impl Launch {
    pub fn for_user(file: Option<PathBuf>) -> Result<Self> {
        let folders = Folders::of_user()?;
        let store = Store::of_user(&folders.data);
        Ok(Self {
            file,
            model: None,
            device: None,
            precision: Precision::Auto,
            folders,
            store,
            has_system_dialogs: true,
        })
    }

    /// With the user's models, but with settings and recovery copies of its own, beside the file.
    pub fn apart(file: PathBuf) -> Result<Self> {
        let folders = Folders { data: file.with_file_name("data"), settings: file.with_file_name("settings") };
        Ok(Self { folders, has_system_dialogs: false, ..Self::for_user(Some(file))? })
    }
}

pub fn run(launch: Launch) -> Result<()> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))?;
    let viewport = ViewportBuilder::default()
        .with_app_id("motjuste")
        .with_icon(icon)
        .with_inner_size([1180.0, 780.0])
        .with_min_inner_size([900.0, 600.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let mut has_opened = false;
    #[cfg(target_os = "linux")]
    let mut _subscription = None;
    // The windowing libraries panic when one of their own libraries is missing.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let create = |context: &eframe::CreationContext| {
            has_opened = true;
            let app = App::new(&context.egui_ctx, launch);
            #[cfg(target_os = "linux")]
            _subscription.replace(super::theme::follow_desktop(context.egui_ctx.clone()));
            Ok(Box::new(app) as Box<dyn eframe::App>)
        };
        eframe::run_native("Motjuste", options, Box::new(create)).map_err(|error| error.to_string())
    }));
    outcome.unwrap_or_else(|_| Err("a library is missing or failed".into())).map_err(|cause| match has_opened {
        true => anyhow!("the window failed ({cause}). Unsaved text will be offered at the next start"),
        false => anyhow!("can't open the window ({cause}).\n{NEEDS}"),
    })
}
