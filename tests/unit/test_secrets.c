#include "base/secrets.h"
#include "support.h"

static const struct masking {
    const char *command, *masked; /* NULL if the command stays as it is */
} maskings[] = {
    {"TOKEN=s3cr3t ./app 20", "TOKEN=*** ./app 20"},
    {"./app --password=hunter2 -n 4", "./app --password=*** -n 4"},
    {"./app --api-key hunter2 -n 4", "./app --api-key *** -n 4"},
    {"env AWS_SECRET_ACCESS_KEY='two words' ./app", "env AWS_SECRET_ACCESS_KEY=*** ./app"},
    {"PGPASSWORD=a\\ b psql", "PGPASSWORD=*** psql"},
    {"GH_TOKEN_2=x;./app", "GH_TOKEN_2=***;./app"},
    {"java -Ddb.apiKey=x App", "java -Ddb.apiKey=*** App"},
    {"./app '--password=two words' x", "./app '--password=***' x"},
    {"sh -c 'cd x; DB_PASS=a&b ./app; TOKEN=\"c d\" ./app'",
     "sh -c 'cd x; DB_PASS=*** ./app; TOKEN=*** ./app'"},
    {"get -H \"Authorization: Bearer abc\" x", "get -H \"Authorization: ***\" x"},
    {"get -d '{\"token\": \"a b\"}' x", "get -d '{\"token\": ***}' x"},
    {"get -u ada:p4ss x", "get -u ada:*** x"},
    {"./app pg://ada:p@ss@db/x", "./app pg://ada:***@db/x"},
    {"./app https://abc123@site.invalid/x", "./app https://***@site.invalid/x"},
    {"./app 'https://site.invalid/?n=1&token=abc' x",
     "./app 'https://site.invalid/?n=1&token=***' x"},
    {"./app \"--token\" \"a b\" --password 'c d' x", "./app \"--token\" *** --password *** x"},
    {"./app '--token' a --password 'c d' x", "./app '--token' *** --password *** x"},
    {"./app --token \\\n  abc x", "./app --token \\\n  *** x"},
    {"sh -c \"./app --token \\\"a b\\\" x\"", "sh -c \"./app --token *** x\""},
    {"get -H Authorization:abc x", "get -H Authorization:*** x"},
    {"./app s3://id:a/b+c@bucket/x", "./app s3://id:***@bucket/x"},
    {"API_KEY_PROD=a SECRETKEY=b DBPASS=c ./app",
     "API_KEY_PROD=*** SECRETKEY=*** DBPASS=*** ./app"},
    {"./app http://site.invalid:80/a@b --filter Token::parse BYPASS=1", NULL},
    {"./app --max-tokens 100 --tokenizer=bpe --key-size=256 --passes 3 MONKEY=1", NULL},
    {"./token input.txt --no-password --fast TOKEN= -u ada", NULL},
    {"./app ssh://git@host/a:b@c file:///tmp/x --secret", NULL},
    {"", NULL},
};

static void check_masking(struct pool *pool, void *context)
{
    const struct masking *masking = context;
    const char *once = secrets_mask(pool, span_of(masking->command));
    ck_assert_str_eq(once, masking->masked ? masking->masked : masking->command);
    ck_assert_str_eq(secrets_mask(pool, span_of(once)), once);
}

START_TEST(masks_the_values_of_secret_names_and_nothing_else)
{
    struct masking masking = maskings[_i];
    ck_assert(pool_run(check_masking, &masking, NULL));
}
END_TEST

void add_secret_tests(TCase *tests)
{
    tcase_add_loop_test(tests, masks_the_values_of_secret_names_and_nothing_else, 0,
                        COUNT_OF(maskings));
}
