// Threads: running tasks on them, and counting how many there may be.
#include "core/workers.h"

#include <fstream>
#include <latch>

#include "core/machine.h"
#include "tests/support/errors.h"

namespace nomads {
namespace {

[[noreturn]] void work_until_stopped(Monitor& monitor) {
    while (true) {
        monitor.check();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

TEST(Workers, EachTaskRunsOnceAndAWorkerRunsOneAtATime) {
    for (const int threads : {1, 2, 5})
        for (const int tasks : {0, 1, 3, 200}) {
            Monitor monitor;
            std::vector<int> runs(tasks);
            std::vector<std::atomic<int>> busy(threads);
            run_tasks(tasks, threads, monitor, [&](std::int64_t index, int worker) {
                EXPECT_EQ(++busy.at(worker), 1);
                ++runs.at(index);
                --busy.at(worker);
            });
            EXPECT_EQ(runs, std::vector(tasks, 1));
        }
}

TEST(Workers, TasksRunAtTheSameTime) {
    Monitor monitor;
    std::latch meeting(3);
    run_tasks(3, 3, monitor, [&](std::int64_t, int) { meeting.arrive_and_wait(); });
    EXPECT_TRUE(meeting.try_wait());
}

TEST(Workers, OneThreadOrOneTaskMeansTheCallingThread) {
    const auto expect_here = [caller = std::this_thread::get_id()](std::int64_t, int) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
    };
    Monitor monitor;
    run_tasks(3, 1, monitor, expect_here);
    run_tasks(1, 3, monitor, expect_here);
}

TEST(Workers, AnExceptionStopsTheOtherTasksAndReachesTheCaller) {
    Monitor monitor;
    const auto task = [&](std::int64_t index, int) {
        if (index == 2) fail("task 2 failed");
        work_until_stopped(monitor);
    };
    EXPECT_ERROR(run_tasks(1000, 3, monitor, task), "task 2 failed");
}

TEST(Workers, AnExceptionPassesThroughNestedTeams) {
    Monitor monitor;
    const auto outer = [&](std::int64_t game, int) {
        run_tasks(2, 2, monitor, [&](std::int64_t tree, int) {
            if (game == 1 && tree == 1) fail("the inner task failed");
            work_until_stopped(monitor);
        });
    };
    EXPECT_ERROR(run_tasks(2, 2, monitor, outer), "the inner task failed");
}

TEST(Workers, PollingRunsOnTheCallingThreadAndStopsTheWork) {
    for (const int threads : {1, 2}) {
        Monitor monitor([caller = std::this_thread::get_id()] {
            EXPECT_EQ(std::this_thread::get_id(), caller);
            fail("interrupted");
        });
        const auto task = [&](std::int64_t, int) { work_until_stopped(monitor); };
        EXPECT_ERROR(run_tasks(2, threads, monitor, task), "interrupted");
    }
}

// A folder laid out like /sys/fs/cgroup.
class CgroupQuota : public testing::Test {
  protected:
    void SetUp() override {
        std::string pattern = testing::TempDir() + "cgroup-XXXXXX";
        ASSERT_NE(mkdtemp(pattern.data()), nullptr);
        mount = pattern;
    }
    void TearDown() override { std::filesystem::remove_all(mount); }

    void write(const std::filesystem::path& file, std::string_view text) const {
        std::filesystem::create_directories((mount / file).parent_path());
        std::ofstream(mount / file) << text << '\n';
    }

    std::filesystem::path mount;
};

TEST_F(CgroupQuota, IsTheTightestOfAGroupAndThoseAboveIt) {
    write("cpu.max", "800000 100000");
    write("pod/cpu.max", "150000 100000");
    write("pod/job/cpu.max", "max 100000");
    write("other/cpu.max", "10000 100000");
    EXPECT_EQ(cgroup_quota(mount, "/pod/job"), 1.5);
    EXPECT_EQ(cgroup_quota(mount, "/"), 8);
}

TEST_F(CgroupQuota, ReadsVersionOne) {
    write("job/cpu.cfs_quota_us", "100000");
    write("job/cpu.cfs_period_us", "50000");
    EXPECT_EQ(cgroup_quota(mount, "/job"), 2);
}

TEST_F(CgroupQuota, AContainerSeesItsOwnGroupAtTheMount) {
    write("cpu.max", "300000 100000");
    EXPECT_EQ(cgroup_quota(mount, "/the/path/on/the/host"), 3);
}

TEST_F(CgroupQuota, IsNoneWhereUnlimitedOrUnreadable) {
    write("cpu.max", "max 100000");
    write("a/cpu.cfs_quota_us", "-1");
    write("a/cpu.cfs_period_us", "100000");
    write("a/b/cpu.max", "100000 0");
    write("a/b/c/cpu.max", "");
    EXPECT_EQ(cgroup_quota(mount, "/a/b/c/missing"), std::nullopt);
}

TEST(Workers, APollMayRunTasksOfItsOwn) {
    std::atomic<int> inner_tasks = 0;
    Monitor monitor([&] {
        Monitor inner;
        run_tasks(2, 2, inner, [&](std::int64_t, int) { ++inner_tasks; });
    });
    run_tasks(2, 2, monitor, [&](std::int64_t, int) {
        while (inner_tasks == 0) std::this_thread::yield();
    });
    EXPECT_GE(inner_tasks, 2);
}

}  // namespace
}  // namespace nomads
