use motjuste::process;

#[global_allocator]
static ALLOCATOR: process::Allocator = process::Allocator;

fn main() -> anyhow::Result<()> {
    // SAFETY: no other thread has started.
    unsafe { process::prepare() };
    motjuste::lab::run()
}
