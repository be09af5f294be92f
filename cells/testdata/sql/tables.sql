CREATE TABLE emp (id INT, name TEXT, dept INT, boss INT, pay DECIMAL(8,2), hired DATE);
INSERT INTO emp VALUES (1,'Ada',10,NULL,900,'2019-01-05'), (2,'Bo',10,1,500.5,'2020-02-29'), (3,'Cy',20,1,500.5,'2020-03-01'),
  (4,'Di',20,3,700,'2021-07-19'), (5,'Ed',NULL,3,NULL,NULL), (6,'Flo',40,4,300,'2021-07-20'), (7,NULL,10,2,950,'2023-12-31');
CREATE TABLE dept (dept INT, title TEXT, city TEXT);
INSERT INTO dept VALUES (10,'Data','Oslo'), (20,'Ops','Oslo'), (30,'Law','Rome'), (NULL,'None',NULL);
CREATE TABLE a AS FROM (VALUES (1,'p'), (2,'q'), (2,'q'), (3,NULL), (NULL,'r')) t(k, x);
CREATE TABLE b AS FROM (VALUES (2::BIGINT,1.5::DOUBLE), (3,NULL), (3,2), (4,'nan'), (NULL,0)) t(k, y);
CREATE TABLE z (k INT, w TEXT);
