from tests.ui.driver import drive


async def test_a_common_job_takes_at_most_ten_keys_beyond_its_name_and_time(kestrel):
    name, time = "Quiet the pump", "6h"
    async with drive(kestrel) as gm:
        await gm.keys(f"n{name}{{tab}}C{{tab}}{{tab}}W{{tab}}{time}{{enter}}")
        job = gm.stored.jobs[10]
        assert (job.name, job.who, job.task, job.item) == (name, "Cy", "repair", "Water pump")
        assert job.time == 6 * 3600
        assert gm.presses - len(name + time) <= 10
        assert "Mech 50" in gm.line_with(name)
