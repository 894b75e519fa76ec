// A private MongoDB server for one test program: on a free loopback port, in a temporary folder
// that goes with it, and killed if the program dies. Call it from the main thread.
#pragma once

typedef struct TestMongo TestMongo;

// Where mongod is not on the PATH, or crawltop was built without libmongoc, this says how to get it
// and exits with EXIT_SKIPPED.
TestMongo *TestMongo_new(void);
void TestMongo_free(TestMongo *server);

// mongodb://127.0.0.1:PORT/test
const char *TestMongo_url(const TestMongo *server);

// Stopping cuts every connection. Starting keeps the port and the data, and waits until it answers.
void TestMongo_stop(TestMongo *server);
void TestMongo_start(TestMongo *server);
