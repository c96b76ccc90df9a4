#include "os/process.hpp"

#include <gtest/gtest.h>

namespace lamina::os {
namespace {

using Ending = ProcessResult::End;

Invocation shell(const std::string& script) { return {{"sh", "-c", script}}; }

TEST(Process, FindsProgramsOnThePath) {
  EXPECT_TRUE(find_program("sh").value().ends_with("/sh"));
  EXPECT_EQ(find_program("lamina-has-no-such-program"), std::nullopt);
  EXPECT_EQ(find_program("/"), std::nullopt);
  EXPECT_THROW(run_program({{"lamina-has-no-such-program"}}), std::system_error);
}

TEST(Process, GivesOutputErrorsAndStatus) {
  const ProcessResult result = run_program(shell("cat /dev/stdin; echo no >&2; exit 3"), "in");
  EXPECT_EQ(result.end, Ending::failure);
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.output, "in");
  EXPECT_EQ(result.errors, "no\n");
  EXPECT_EQ(run_program(shell("kill -TERM $$")).status, 143);
}

TEST(Process, TakesVariablesAndAFolder) {
  Invocation invocation = shell(R"(echo "$ONE ${HOME-none} $PWD")");
  invocation.variables = {"ONE=0", "ONE=a=b", "HOME"};
  invocation.folder = "/";
  EXPECT_EQ(run_program(invocation).output, "a=b none /\n");
}

TEST(Process, IsKilledAtEitherLimit) {
  const ProcessLimits brief{.time = std::chrono::milliseconds(10)};
  EXPECT_EQ(run_program({{"sleep", "600"}}, {}, brief).end, Ending::too_slow);
  EXPECT_EQ(run_program(shell("exec sleep 600 >&-"), {}, brief).end, Ending::too_slow);
  EXPECT_EQ(run_program({{"yes"}}, {}, {.output_bytes = 1000}).end, Ending::too_much_output);
  EXPECT_EQ(run_program(shell("while :; do echo no >&2; done"), {}, {.output_bytes = 1000}).end,
            Ending::too_much_output);
  EXPECT_TRUE(run_program({{"cat"}}, "1234", {.output_bytes = 4}).succeeded());
}

TEST(Process, AWaitCanBeInterrupted) {
  const ProcessLimits limits{.while_waiting = [] { throw std::runtime_error("stop"); }};
  EXPECT_THROW(run_program({{"sleep", "600"}}, {}, limits), std::runtime_error);
}

TEST(Process, AnswersRequestsLargerThanAnyBuffer) {
  const std::string request(std::size_t{2} << 20, 'x');
  Process cat({{"cat"}}, {.output_bytes = request.size()});
  for (int round = 0; round < 2; ++round) {
    cat.send(request);
    std::string answer;
    while (answer.size() < request.size()) ASSERT_TRUE(cat.receive(answer));
    EXPECT_TRUE(answer == request);
  }
  EXPECT_TRUE(cat.finish().succeeded());
}

TEST(Process, SendingToOneThatHasGoneRaisesNoSignal) {
  Process gone(shell("exit 4"));
  gone.send(std::string(std::size_t{2} << 20, 'x'));
  std::string answer;
  EXPECT_FALSE(gone.receive(answer));
  EXPECT_EQ(gone.finish().status, 4);
}

}  // namespace
}  // namespace lamina::os
