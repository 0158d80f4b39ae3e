// On Windows the window opens without a console.
#![windows_subsystem = "windows"]

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use motjuste::app::{self, Launch};
use motjuste::cli::Arguments;
use motjuste::process;

#[global_allocator]
static ALLOCATOR: process::Allocator = process::Allocator;

fn main() -> ExitCode {
    // SAFETY: no other thread has started.
    unsafe { process::prepare() };
    #[cfg(windows)]
    // SAFETY: it takes no pointer. It fails, harmlessly, unless a console started us.
    unsafe {
        windows_sys::Win32::System::Console::AttachConsole(windows_sys::Win32::System::Console::ATTACH_PARENT_PROCESS)
    };
    // A panic's own message may quote the writer's text, and standard error often goes to a log.
    std::panic::set_hook(Box::new(|panic| {
        panic.location().iter().for_each(|place| eprintln!("motjuste: a fault at {place}"))
    }));

    run(Arguments::parse()).unwrap_or_else(|error| {
        // The reader has had enough, as `head` does.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("motjuste: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(Arguments { file, model, command }: Arguments) -> Result<ExitCode> {
    if let Some(command) = command {
        return command.run(&model);
    }
    app::run(Launch {
        model: model.model,
        device: model.device,
        precision: model.precision,
        ..Launch::for_user(file)?
    })?;
    Ok(ExitCode::SUCCESS)
}
