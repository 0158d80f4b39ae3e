//! A loaded model that moves to the CPU if its GPU fails.

use std::path::PathBuf;

use anyhow::Result;

use crate::bert::{Backend, Bert, Cancelled, DeviceChoice, Precision};
use crate::suggest::Engine;

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub folder: PathBuf,
    pub device: DeviceChoice,
    pub precision: Precision,
}

pub struct Resident {
    pub engine: Engine,
    setup: Setup,
}

impl Setup {
    fn load_on(&self, backend: Backend) -> Result<Engine> {
        Engine::new(Bert::load(&self.folder, backend)?)
    }
}

impl Resident {
    pub fn load(setup: Setup) -> Result<Self> {
        let backend = Backend::choose(setup.device, setup.precision)?;
        let engine = match setup.load_on(backend.clone()) {
            Err(error) if !backend.device.is_cpu() => setup.load_on(Backend::cpu_after(&error, setup.precision))?,
            outcome => outcome?,
        };
        Ok(Self { engine, setup })
    }

    /// Any failure on a GPU, such as running out of memory, is tried again on the CPU.
    pub fn run<T>(&mut self, work: impl Fn(&mut Engine) -> Result<T>) -> Result<T> {
        match work(&mut self.engine) {
            Err(error) if !error.is::<Cancelled>() && !self.backend().device.is_cpu() => {
                self.engine = self.setup.load_on(Backend::cpu_after(&error, self.setup.precision))?;
                work(&mut self.engine)
            }
            outcome => outcome,
        }
    }

    pub fn backend(&self) -> &Backend {
        &self.engine.bert.backend
    }
}
