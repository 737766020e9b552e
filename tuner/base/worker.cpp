#include "base/worker.hpp"

#include "base/out_of_memory.hpp"
#include "base/stop.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

namespace primtune {
namespace {

using nlohmann::json;

constexpr int worker_socket = 3;

Delivery send_message(int socket, const json& message, Clock::time_point deadline) {
  std::string bytes;
  json::to_msgpack(message, bytes);
  const std::uint64_t size = bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof(size));
  for (std::string_view rest = bytes; !rest.empty();) {
    if (!wait_writable(socket, deadline)) {
      return Delivery::timed_out;
    }
    const ssize_t sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) {
      return Delivery::died;
    }
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  return Delivery::answered;
}

Delivery receive_bytes(int socket, char* bytes, std::size_t size, Clock::time_point deadline) {
  for (std::size_t done = 0; done < size;) {
    if (!wait_readable(socket, deadline)) {
      return Delivery::timed_out;
    }
    const ssize_t received = read(socket, bytes + done, size - done);
    if (received <= 0) {
      return Delivery::died;
    }
    done += static_cast<std::size_t>(received);
  }
  return Delivery::answered;
}

Delivery receive_message(int socket, json& message, Clock::time_point deadline) {
  std::uint64_t size = 0;
  Delivery delivery = receive_bytes(socket, reinterpret_cast<char*>(&size), sizeof(size), deadline);
  if (delivery == Delivery::answered) {
    std::string bytes(size, '\0');
    delivery = receive_bytes(socket, bytes.data(), bytes.size(), deadline);
    if (delivery == Delivery::answered) {
      message = json::from_msgpack(bytes);
    }
  }
  return delivery;
}

// A scheduler signals all of a job's processes, in any order, and this one's handler may not have run yet.
void await_own_signal() {
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(500);
  while (!is_stopping() && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// A worker that is stuck in a kernel or a compiler would otherwise outlive a main process that was killed.
void end_with_main_process() {
  std::thread([] {
    pollfd watched{worker_socket, POLLRDHUP, 0};
    while (poll(&watched, 1, -1) <= 0) {
    }
    kill(-getpid(), SIGKILL);
  }).detach();
}

} // namespace

Delivery Worker::request(const json& question, json& answer, Seconds limit) {
  if (!process_) {
    process_ = std::make_unique<Process>(command_, Process::Link::descriptor_3);
  }
  // Held here until the reply is whole: a worker that was left in the middle of one is of no further use.
  std::unique_ptr<Process> process = std::move(process_);
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
  json reply;
  Delivery delivery = send_message(process->socket(), question, deadline);
  if (delivery == Delivery::answered) {
    delivery = receive_message(process->socket(), reply, deadline);
  }
  if (delivery == Delivery::died) {
    last_exit_status_ = process->wait();
    if (was_ended_from_outside(last_exit_status_)) {
      await_own_signal();
    }
    throw_if_stopping();
    // A worker that runs out of memory cannot reply, and its end must not be taken for a variant's crash.
    if (last_exit_status_ == static_cast<int>(ExitStatus::missing_environment)) {
      throw out_of_memory();
    }
  }
  if (delivery != Delivery::answered) {
    return delivery;
  }
  if (reply.contains("error")) {
    throw Error(reply.at("status").get<ExitStatus>(), reply.at("error").get<std::string>());
  }
  process_ = std::move(process);
  answer = std::move(reply.at("answer"));
  return delivery;
}

void serve(const std::function<json(const json&)>& answer) {
  fcntl(worker_socket, F_SETFD, FD_CLOEXEC);
  end_with_main_process();
  json question;
  while (receive_message(worker_socket, question, Clock::time_point::max()) == Delivery::answered) {
    json reply;
    try {
      reply["answer"] = answer(question);
    } catch (const std::exception& thrown) {
      const Error error = as_error(thrown);
      reply = {{"error", error.what()}, {"status", error.status()}};
    }
    send_message(worker_socket, reply, Clock::time_point::max());
  }
}

} // namespace primtune
