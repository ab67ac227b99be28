PRAGMA application_id = 1768187245;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE entities (
  id                  INTEGER PRIMARY KEY,
  parent_id           INTEGER NOT NULL,  -- 0 for a metalake
  kind                TEXT    NOT NULL,
  name                TEXT    NOT NULL,
  current_version     INTEGER NOT NULL,
  deleted_at          INTEGER,
  dropped_by          INTEGER,           -- the request that an undrop would reverse
  purged_through      INTEGER NOT NULL DEFAULT 0,  -- the journal may lack versions up to this
  definition          TEXT    NOT NULL,
  properties          TEXT    NOT NULL,
  -- The large columns come last, so that reading the others stops short of them.
  internal_properties TEXT    NOT NULL,
  extension           TEXT    NOT NULL
);
INSERT INTO entities VALUES(1,0,'metalake','default',1,NULL,NULL,0,'{}','{}','{}','{}');
INSERT INTO entities VALUES(2,1,'catalog','shop',1,NULL,NULL,0,'{}','{}','{}','{}');
INSERT INTO entities VALUES(4,2,'schema','sales',2,NULL,NULL,0,'{}','{"comment":"What we sold"}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjOTI1ZDQ5MWItOWY4Ny01YTBiLTk0MWQtOTUyZGFiZDNmZjM1gGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(5,4,'table','orders',4,NULL,NULL,0,'{"format-version":3,"partition-spec":{"fields":[{"field-id":1000,"name":"placed_day","source-id":2,"transform":"day"}],"spec-id":0},"schema":{"fields":[{"id":1,"name":"id","required":true,"type":"long"},{"id":2,"name":"placed","required":false,"type":"timestamp_ns"},{"id":3,"name":"note","required":false,"type":"string"},{"id":4,"initial-default":"new","name":"state","required":false,"type":"string","write-default":"new"}],"schema-id":3,"type":"struct"},"table-uuid":"42474f0a-1602-4c44-9dd5-1da589750286"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjMzM0YjZiMzEtMTJhMi01YmZjLWJmNGYtODcwYzA5NTRiMzQzgGUlAWY7dEN9X777-kBjYjgwYzhmZWYtYTY3Ny01MzQwLTg1ZmItMmMxNjJkNzVkZjAzQSUBZjt0Q31fvvv6QGNjMDkzYzdmNi02ZWRmLTU5NWUtOTUzOS03MGRlNzg4ZWZiYWFBJQFmO3RDfV---_pAY2ZmNmM1YTA4LWIyZmEtNTZiNi1hYzAwLTY4MzBmNDA3NGI2YUElAWY7dEN9X777-Q"}','{"format-version":3,"last-column-id":4,"last-partition-id":1000,"last-updated-ms":1798671284815,"schemas":[{"fields":[{"id":1,"name":"id","required":true,"type":"long"},{"id":2,"name":"placed","required":false,"type":"timestamp_ns"},{"id":3,"name":"note","required":false,"type":"string"}],"schema-id":0,"type":"struct"},{"fields":[{"id":1,"name":"id","required":true,"type":"long"},{"id":2,"name":"placed","required":false,"type":"timestamp_ns"}],"schema-id":1,"type":"struct"},{"fields":[{"id":1,"name":"id","required":true,"type":"long"},{"id":2,"name":"placed","required":false,"type":"timestamp_ns"},{"id":4,"initial-default":"new","name":"state","required":false,"type":"string","write-default":"new"}],"schema-id":2,"type":"struct"}]}');
INSERT INTO entities VALUES(6,1,'catalog','lake',1,NULL,NULL,0,'{}','{"warehouse":"/tmp/idemcat-format-2"}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYWZjYTQ4ZTktNTllYS01YTI4LWI4YTQtODhlMGNjNmVkYTFjgGUlAWY7dEN9X777-Q"}','{}');
INSERT INTO entities VALUES(7,6,'schema','raw',1,NULL,NULL,0,'{}','{}','{}','{}');
INSERT INTO entities VALUES(8,7,'table','events',1,NULL,NULL,0,'{"location":"file:///tmp/idemcat-format-2/4ca6ce52-a14c-4cea-a4de-727adb207a6b","metadata-location":"file:///tmp/idemcat-format-2/4ca6ce52-a14c-4cea-a4de-727adb207a6b/metadata/00000-662feb02-302f-4b77-b42e-a4bc47ffbce7.metadata.json","schema":{"fields":[{"id":1,"name":"at","required":false,"type":"timestamp"}],"schema-id":0,"type":"struct"},"table-uuid":"4ca6ce52-a14c-4cea-a4de-727adb207a6b"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYzY1NzdhYmUtOGMwZi01YTAyLWFjODQtYWE5NGMyMjQ3YjFlgGUlAWY7dEN9X777-Q"}','{"format-version":2,"last-column-id":1,"last-partition-id":999,"last-updated-ms":1798671284821}');
INSERT INTO entities VALUES(9,7,'table','spent',2,1798671284828,12,0,'{"location":"file:///tmp/idemcat-format-2/0f365a52-80af-4519-9524-676669e0a075","metadata-location":"file:///tmp/idemcat-format-2/0f365a52-80af-4519-9524-676669e0a075/metadata/00000-9a264313-d12d-4451-b7a9-43dde3bccf1c.metadata.json","schema":{"fields":[{"id":1,"name":"id","required":false,"type":"int"}],"schema-id":0,"type":"struct"},"table-uuid":"0f365a52-80af-4519-9524-676669e0a075"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjNWJkMjA4NjYtMzQ3OC01M2Y3LWJjNzktZDJhYWUzMDRiNDQzgGUlAWY7dEN9X777-kBjYzA2MjQzZGMtZWFlZC01ZGRmLWJjMzQtYzI4YWU2Yzg5ZWRlQSUBZjt0Q31fvvv5","purge-files-at-version":"2"}','{"format-version":2,"last-column-id":1,"last-partition-id":999,"last-updated-ms":1798671284825}');
INSERT INTO entities VALUES(10,4,'table','visits',2,NULL,NULL,0,'{"current-snapshot-id":20,"schema":{"fields":[{"id":1,"name":"id","required":false,"type":"long"}],"schema-id":0,"type":"struct"},"table-uuid":"0541b312-a457-4dcf-8dfb-71538e0ac650"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjYjc1NmRjYjAtMzYwMC01MjVkLWJhY2ItMjg1YzBmMWEwN2UygGUlAWY7dEN9X777-Q"}','{"format-version":2,"last-column-id":1,"last-partition-id":999,"last-sequence-number":20,"last-updated-ms":1798671284853,"refs":{"main":{"snapshot-id":20,"type":"branch"}},"snapshot-log":[{"snapshot-id":20,"timestamp-ms":1700000000020}],"snapshots":{"essential":2266445404,"others":0}}');
INSERT INTO entities VALUES(11,4,'view','large',1,NULL,NULL,0,'{"location":"","metadata-location":"","schema":{"fields":[{"id":1,"name":"id","required":false,"type":"long"}],"schema-id":0,"type":"struct"},"version":{"default-namespace":["sales"],"representations":[{"dialect":"spark","sql":"SELECT id FROM orders","type":"sql"}],"schema-id":0,"summary":{},"timestamp-ms":1798671284857,"version-id":1},"view-uuid":"c8bcb7d7-97e1-4732-ab97-07f83adfaa58"}','{}','{"polaris-idempotency-keys":"IS1OikKAfj6gGtjN2QxMWYxMWMtMzI2MS01YWExLTk0N2UtYzE4Mzc5ODI3MDBigGUlAWY7dEN9X777-Q"}','{"schemas":[],"version-log":[{"timestamp-ms":1798671284857,"version-id":1}],"versions":[]}');
CREATE TABLE requests (
  id         INTEGER PRIMARY KEY,
  time       INTEGER NOT NULL,
  actor      TEXT    NOT NULL,
  metalake   TEXT    NOT NULL,
  request    TEXT    NOT NULL,
  targets    TEXT    NOT NULL,
  carrier_id INTEGER NOT NULL,
  version    INTEGER NOT NULL,
  key        TEXT,
  expiry     INTEGER
, write_id   INTEGER, write_rows INTEGER NOT NULL DEFAULT 0, reason     TEXT    NOT NULL DEFAULT '', step       TEXT    NOT NULL DEFAULT '', undoes     INTEGER);
INSERT INTO requests VALUES(1,1798671284790,'fixture','default','{"op":"create-metalake","name":"default"}','[[1,1]]',1,1,NULL,NULL,1,1,'','',NULL);
INSERT INTO requests VALUES(2,1798671284792,'fixture','default','{"op":"create-schema","name":"shop.gone","parents":true}','[[3,1]]',3,1,NULL,NULL,2,2,'','',NULL);
INSERT INTO requests VALUES(4,1798671284806,'fixture','default','{"op":"create-table","name":"shop.sales.orders","columns":"id long not null, placed timestamp_ns, note string","partition_by":"day(placed)","set":{"format-version":"3"},"parents":true}','[[5,1]]',5,1,'b80c8fef-a677-5340-85fb-2c162d75df03',253402300799999,4,2,'Ticket 1','',NULL);
INSERT INTO requests VALUES(5,1798671284810,'fixture','default','{"op":"alter","name":"shop.sales.orders","changes":[{"drop_column":"note"}]}','[[5,2]]',5,2,'334b6b31-12a2-5bfc-bf4f-870c0954b343',253402300799999,5,1,'Ticket 2','',NULL);
INSERT INTO requests VALUES(6,1798671284812,'fixture','default','{"op":"alter","name":"shop.sales.orders","changes":[{"add_column":"state string default ''new''"}]}','[[5,3]]',5,3,'c093c7f6-6edf-595e-9539-70de788efbaa',253402300799999,6,1,'','',NULL);
INSERT INTO requests VALUES(7,1798671284815,'fixture','default','{"op":"commit","name":"shop.sales.orders","updates":[{"action":"add-schema","schema":{"fields":[{"id":1,"name":"id","required":true,"type":"long"},{"id":2,"name":"placed","required":false,"type":"timestamp_ns"},{"id":3,"name":"note","required":false,"type":"string"},{"id":4,"initial-default":"new","name":"state","required":false,"type":"string","write-default":"new"}],"type":"struct"}},{"action":"set-current-schema","schema-id":-1}],"if_id":5}','[[5,4]]',5,4,NULL,NULL,7,2,'It was still in use','',5);
INSERT INTO requests VALUES(8,1798671284815,'fixture','default','{"op":"undo","of_key":"334b6b31-12a2-5bfc-bf4f-870c0954b343"}','[[5,4]]',5,4,'ff6c5a08-b2fa-56b6-ac00-6830f4074b6a',253402300799999,7,2,'It was still in use','',5);
INSERT INTO requests VALUES(9,1798671284818,'fixture','default','{"op":"create-catalog","name":"lake","set":{"warehouse":"/tmp/idemcat-format-2"}}','[[6,1]]',6,1,'afca48e9-59ea-5a28-b8a4-88e0cc6eda1c',253402300799999,9,1,'','',NULL);
INSERT INTO requests VALUES(10,1798671284821,'fixture','default','{"op":"create-table","name":"lake.raw.events","columns":"at timestamp","parents":true}','[[8,1]]',8,1,'c6577abe-8c0f-5a02-ac84-aa94c2247b1e',253402300799999,10,2,'','',NULL);
INSERT INTO requests VALUES(11,1798671284825,'fixture','default','{"op":"create-table","name":"lake.raw.spent","columns":"id int"}','[[9,1]]',9,1,'5bd20866-3478-53f7-bc79-d2aae304b443',253402300799999,11,1,'','',NULL);
INSERT INTO requests VALUES(12,1798671284828,'fixture','default','{"op":"drop","name":"lake.raw.spent","purge_files":true}','[[9,2]]',9,2,'c06243dc-eaed-5ddf-bc34-c28ae6c89ede',253402300799999,12,1,'','',NULL);
INSERT INTO requests VALUES(13,1798671284853,'fixture','default','{"op":"create-table","name":"shop.sales.visits","columns":"id long"}','[[10,1]]',10,1,NULL,NULL,13,3,'','',NULL);
INSERT INTO requests VALUES(14,1798671284853,'fixture','default','{"op":"commit","name":"shop.sales.visits","updates":[{"action":"add-snapshot","snapshot":{"manifest-list":"1.avro","schema-id":0,"sequence-number":1,"snapshot-id":1,"summary":{"operation":"append"},"timestamp-ms":1700000000001}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":1,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"2.avro","schema-id":0,"sequence-number":2,"snapshot-id":2,"summary":{"operation":"append"},"timestamp-ms":1700000000002}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":2,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"3.avro","schema-id":0,"sequence-number":3,"snapshot-id":3,"summary":{"operation":"append"},"timestamp-ms":1700000000003}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":3,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"4.avro","schema-id":0,"sequence-number":4,"snapshot-id":4,"summary":{"operation":"append"},"timestamp-ms":1700000000004}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":4,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"5.avro","schema-id":0,"sequence-number":5,"snapshot-id":5,"summary":{"operation":"append"},"timestamp-ms":1700000000005}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":5,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"6.avro","schema-id":0,"sequence-number":6,"snapshot-id":6,"summary":{"operation":"append"},"timestamp-ms":1700000000006}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":6,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"7.avro","schema-id":0,"sequence-number":7,"snapshot-id":7,"summary":{"operation":"append"},"timestamp-ms":1700000000007}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":7,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"8.avro","schema-id":0,"sequence-number":8,"snapshot-id":8,"summary":{"operation":"append"},"timestamp-ms":1700000000008}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":8,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"9.avro","schema-id":0,"sequence-number":9,"snapshot-id":9,"summary":{"operation":"append"},"timestamp-ms":1700000000009}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":9,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"10.avro","schema-id":0,"sequence-number":10,"snapshot-id":10,"summary":{"operation":"append"},"timestamp-ms":1700000000010}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":10,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"11.avro","schema-id":0,"sequence-number":11,"snapshot-id":11,"summary":{"operation":"append"},"timestamp-ms":1700000000011}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":11,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"12.avro","schema-id":0,"sequence-number":12,"snapshot-id":12,"summary":{"operation":"append"},"timestamp-ms":1700000000012}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":12,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"13.avro","schema-id":0,"sequence-number":13,"snapshot-id":13,"summary":{"operation":"append"},"timestamp-ms":1700000000013}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":13,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"14.avro","schema-id":0,"sequence-number":14,"snapshot-id":14,"summary":{"operation":"append"},"timestamp-ms":1700000000014}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":14,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"15.avro","schema-id":0,"sequence-number":15,"snapshot-id":15,"summary":{"operation":"append"},"timestamp-ms":1700000000015}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":15,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"16.avro","schema-id":0,"sequence-number":16,"snapshot-id":16,"summary":{"operation":"append"},"timestamp-ms":1700000000016}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":16,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"17.avro","schema-id":0,"sequence-number":17,"snapshot-id":17,"summary":{"operation":"append"},"timestamp-ms":1700000000017}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":17,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"18.avro","schema-id":0,"sequence-number":18,"snapshot-id":18,"summary":{"operation":"append"},"timestamp-ms":1700000000018}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":18,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"19.avro","schema-id":0,"sequence-number":19,"snapshot-id":19,"summary":{"operation":"append"},"timestamp-ms":1700000000019}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":19,"type":"branch"},{"action":"add-snapshot","snapshot":{"manifest-list":"20.avro","schema-id":0,"sequence-number":20,"snapshot-id":20,"summary":{"operation":"append"},"timestamp-ms":1700000000020}},{"action":"set-snapshot-ref","ref-name":"main","snapshot-id":20,"type":"branch"}]}','[[10,2]]',10,2,NULL,NULL,13,3,'','',NULL);
INSERT INTO requests VALUES(15,1798671284853,'fixture','default','{"op":"apply","steps":2,"digest":"10277b02-50bc-54ad-9496-609653d9f4a6"}','[[10,1],[10,2]]',10,1,'b756dcb0-3600-525d-bacb-285c0f1a07e2',253402300799999,13,3,'','',NULL);
INSERT INTO requests VALUES(16,1798671284857,'fixture','default','{"op":"create-view","name":"shop.sales.large","schema":{"fields":[{"id":1,"name":"id","required":false,"type":"long"}],"type":"struct"},"view_version":{"default-namespace":["sales"],"representations":[{"dialect":"spark","sql":"SELECT id FROM orders","type":"sql"}]}}','[[11,1]]',11,1,'7d11f11c-3261-5aa1-947e-c1837982700b',253402300799999,16,2,'Release 7','001',NULL);
INSERT INTO requests VALUES(17,1798671284857,'fixture','default','{"op":"alter","name":"shop.sales","changes":[{"comment":"What we sold"}]}','[[4,2]]',4,2,'925d491b-9f87-5a0b-941d-952dabd3ff35',253402300799999,16,2,'Release 7','002',NULL);
CREATE TABLE versions (
  entity_id   INTEGER NOT NULL,
  version     INTEGER NOT NULL,
  request_id  INTEGER NOT NULL,
  differences TEXT    NOT NULL, replaced   TEXT    NOT NULL DEFAULT '',
  PRIMARY KEY (entity_id, version, request_id)
) WITHOUT ROWID;
INSERT INTO versions VALUES(1,1,1,'[["metalake","default",null,""]]','{"created":true}');
INSERT INTO versions VALUES(2,1,2,'[["catalog","shop",null,""]]','{"created":true}');
INSERT INTO versions VALUES(4,1,4,'[["schema","shop.sales",null,""]]','{"created":true}');
INSERT INTO versions VALUES(4,2,17,'[["property","comment",null,"What we sold"]]','{"properties":{"comment":null}}');
INSERT INTO versions VALUES(5,1,4,'[["table","shop.sales.orders",null,""],["column","id",null,"long not null"],["column","placed",null,"timestamp_ns"],["column","note",null,"string"],["partitioning","",null,"day(placed)"],["format version","",null,"3"]]','{"created":true}');
INSERT INTO versions VALUES(5,2,5,'[["column","note","string",null]]','{"columns":{"3":{"after":2,"name":"note","required":false,"type":"string"}}}');
INSERT INTO versions VALUES(5,3,6,'[["column","state",null,"string default ''new''"]]','{"columns":{"4":null},"last-column-id":3}');
INSERT INTO versions VALUES(5,4,7,'[["column","note",null,"string"]]','{"columns":{"3":null,"4":{"after":2}}}');
INSERT INTO versions VALUES(5,4,8,'[]','');
INSERT INTO versions VALUES(6,1,9,'[["catalog","lake",null,""],["property","warehouse",null,"/tmp/idemcat-format-2"]]','{"created":true}');
INSERT INTO versions VALUES(7,1,10,'[["schema","lake.raw",null,""]]','{"created":true}');
INSERT INTO versions VALUES(8,1,10,'[["table","lake.raw.events",null,""],["column","at",null,"timestamp"]]','{"created":true}');
INSERT INTO versions VALUES(9,1,11,'[["table","lake.raw.spent",null,""],["column","id",null,"int"]]','{"created":true}');
INSERT INTO versions VALUES(9,2,12,'[["table","lake.raw.spent","",null],["request to purge files","lake.raw.spent",null,""]]','{"dropped":null}');
INSERT INTO versions VALUES(10,1,13,'[["table","shop.sales.visits",null,""],["column","id",null,"long"]]','{"created":true}');
INSERT INTO versions VALUES(10,1,15,'[]','');
INSERT INTO versions VALUES(10,2,14,'[["snapshot","1",null,"append"],["ref","main",null,"1"],["snapshot","2",null,"append"],["ref","main","1","2"],["snapshot","3",null,"append"],["ref","main","2","3"],["snapshot","4",null,"append"],["ref","main","3","4"],["snapshot","5",null,"append"],["ref","main","4","5"],["snapshot","6",null,"append"],["ref","main","5","6"],["snapshot","7",null,"append"],["ref","main","6","7"],["snapshot","8",null,"append"],["ref","main","7","8"],["snapshot","9",null,"append"],["ref","main","8","9"],["snapshot","10",null,"append"],["ref","main","9","10"],["snapshot","11",null,"append"],["ref","main","10","11"],["snapshot","12",null,"append"],["ref","main","11","12"],["snapshot","13",null,"append"],["ref","main","12","13"],["snapshot","14",null,"append"],["ref","main","13","14"],["snapshot","15",null,"append"],["ref","main","14","15"],["snapshot","16",null,"append"],["ref","main","15","16"],["snapshot","17",null,"append"],["ref","main","16","17"],["snapshot","18",null,"append"],["ref","main","17","18"],["snapshot","19",null,"append"],["ref","main","18","19"],["snapshot","20",null,"append"],["ref","main","19","20"]]','{"refs":{"main":null},"snapshots":{"1":null,"10":null,"11":null,"12":null,"13":null,"14":null,"15":null,"16":null,"17":null,"18":null,"19":null,"2":null,"20":null,"3":null,"4":null,"5":null,"6":null,"7":null,"8":null,"9":null}}');
INSERT INTO versions VALUES(11,1,16,'[["view","shop.sales.large",null,""],["column","id",null,"long"],["query","spark",null,"SELECT id FROM orders"],["default namespace","",null,"sales"]]','{"created":true}');
CREATE TABLE key_claims (
  key        TEXT PRIMARY KEY,
  entity_id  INTEGER NOT NULL,
  request_id INTEGER,
  expiry     INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO key_claims VALUES('925d491b-9f87-5a0b-941d-952dabd3ff35',4,17,253402300799999);
INSERT INTO key_claims VALUES('334b6b31-12a2-5bfc-bf4f-870c0954b343',5,5,253402300799999);
INSERT INTO key_claims VALUES('b80c8fef-a677-5340-85fb-2c162d75df03',5,4,253402300799999);
INSERT INTO key_claims VALUES('c093c7f6-6edf-595e-9539-70de788efbaa',5,6,253402300799999);
INSERT INTO key_claims VALUES('ff6c5a08-b2fa-56b6-ac00-6830f4074b6a',5,8,253402300799999);
INSERT INTO key_claims VALUES('afca48e9-59ea-5a28-b8a4-88e0cc6eda1c',6,9,253402300799999);
INSERT INTO key_claims VALUES('c6577abe-8c0f-5a02-ac84-aa94c2247b1e',8,10,253402300799999);
INSERT INTO key_claims VALUES('5bd20866-3478-53f7-bc79-d2aae304b443',9,11,253402300799999);
INSERT INTO key_claims VALUES('c06243dc-eaed-5ddf-bc34-c28ae6c89ede',9,12,253402300799999);
INSERT INTO key_claims VALUES('b756dcb0-3600-525d-bacb-285c0f1a07e2',10,15,253402300799999);
INSERT INTO key_claims VALUES('7d11f11c-3261-5aa1-947e-c1837982700b',11,16,253402300799999);
CREATE TABLE next_ids (
  entity_id  INTEGER NOT NULL,
  request_id INTEGER NOT NULL
);
INSERT INTO next_ids VALUES(12,18);
CREATE TABLE locations (
  location  TEXT    NOT NULL,
  entity_id INTEGER NOT NULL,
  PRIMARY KEY (location, entity_id)
) WITHOUT ROWID;
INSERT INTO locations VALUES('uuid:42474f0a-1602-4c44-9dd5-1da589750286',5);
INSERT INTO locations VALUES('/tmp/idemcat-format-2/4ca6ce52-a14c-4cea-a4de-727adb207a6b',8);
INSERT INTO locations VALUES('uuid:4ca6ce52-a14c-4cea-a4de-727adb207a6b',8);
INSERT INTO locations VALUES('/tmp/idemcat-format-2/0f365a52-80af-4519-9524-676669e0a075',9);
INSERT INTO locations VALUES('uuid:0f365a52-80af-4519-9524-676669e0a075',9);
INSERT INTO locations VALUES('uuid:0541b312-a457-4dcf-8dfb-71538e0ac650',10);
INSERT INTO locations VALUES('uuid:c8bcb7d7-97e1-4732-ab97-07f83adfaa58',11);
CREATE TABLE purge_marks (
  entity_id INTEGER PRIMARY KEY,
  time      INTEGER NOT NULL
);
INSERT INTO purge_marks VALUES(2,1798671284796);
CREATE TABLE segments (
  entity_id INTEGER NOT NULL,
  list      TEXT    NOT NULL,
  number    INTEGER NOT NULL,
  essential INTEGER NOT NULL,  -- 0 for snapshots that no ref is at
  lines     TEXT    NOT NULL,
  PRIMARY KEY (entity_id, list, number)
);
INSERT INTO segments VALUES(10,'snapshots',0,1,replace('1,,0	{"manifest-list":"1.avro","schema-id":0,"sequence-number":1,"snapshot-id":1,"summary":{"operation":"append"},"timestamp-ms":1700000000001}\n2,,0	{"manifest-list":"2.avro","schema-id":0,"sequence-number":2,"snapshot-id":2,"summary":{"operation":"append"},"timestamp-ms":1700000000002}\n3,,0	{"manifest-list":"3.avro","schema-id":0,"sequence-number":3,"snapshot-id":3,"summary":{"operation":"append"},"timestamp-ms":1700000000003}\n4,,0	{"manifest-list":"4.avro","schema-id":0,"sequence-number":4,"snapshot-id":4,"summary":{"operation":"append"},"timestamp-ms":1700000000004}\n5,,0	{"manifest-list":"5.avro","schema-id":0,"sequence-number":5,"snapshot-id":5,"summary":{"operation":"append"},"timestamp-ms":1700000000005}\n6,,0	{"manifest-list":"6.avro","schema-id":0,"sequence-number":6,"snapshot-id":6,"summary":{"operation":"append"},"timestamp-ms":1700000000006}\n7,,0	{"manifest-list":"7.avro","schema-id":0,"sequence-number":7,"snapshot-id":7,"summary":{"operation":"append"},"timestamp-ms":1700000000007}\n8,,0	{"manifest-list":"8.avro","schema-id":0,"sequence-number":8,"snapshot-id":8,"summary":{"operation":"append"},"timestamp-ms":1700000000008}\n9,,0	{"manifest-list":"9.avro","schema-id":0,"sequence-number":9,"snapshot-id":9,"summary":{"operation":"append"},"timestamp-ms":1700000000009}\n10,,0	{"manifest-list":"10.avro","schema-id":0,"sequence-number":10,"snapshot-id":10,"summary":{"operation":"append"},"timestamp-ms":1700000000010}\n11,,0	{"manifest-list":"11.avro","schema-id":0,"sequence-number":11,"snapshot-id":11,"summary":{"operation":"append"},"timestamp-ms":1700000000011}\n12,,0	{"manifest-list":"12.avro","schema-id":0,"sequence-number":12,"snapshot-id":12,"summary":{"operation":"append"},"timestamp-ms":1700000000012}\n13,,0	{"manifest-list":"13.avro","schema-id":0,"sequence-number":13,"snapshot-id":13,"summary":{"operation":"append"},"timestamp-ms":1700000000013}\n14,,0	{"manifest-list":"14.avro","schema-id":0,"sequence-number":14,"snapshot-id":14,"summary":{"operation":"append"},"timestamp-ms":1700000000014}\n15,,0	{"manifest-list":"15.avro","schema-id":0,"sequence-number":15,"snapshot-id":15,"summary":{"operation":"append"},"timestamp-ms":1700000000015}\n16,,0	{"manifest-list":"16.avro","schema-id":0,"sequence-number":16,"snapshot-id":16,"summary":{"operation":"append"},"timestamp-ms":1700000000016}\n17,,0	{"manifest-list":"17.avro","schema-id":0,"sequence-number":17,"snapshot-id":17,"summary":{"operation":"append"},"timestamp-ms":1700000000017}\n18,,0	{"manifest-list":"18.avro","schema-id":0,"sequence-number":18,"snapshot-id":18,"summary":{"operation":"append"},"timestamp-ms":1700000000018}\n19,,0	{"manifest-list":"19.avro","schema-id":0,"sequence-number":19,"snapshot-id":19,"summary":{"operation":"append"},"timestamp-ms":1700000000019}\n20,,0	{"manifest-list":"20.avro","schema-id":0,"sequence-number":20,"snapshot-id":20,"summary":{"operation":"append"},"timestamp-ms":1700000000020}\n','\n',char(10)));
CREATE UNIQUE INDEX live_names ON entities (parent_id, name) WHERE deleted_at IS NULL;
CREATE INDEX dropped_names ON entities (parent_id, name) WHERE deleted_at IS NOT NULL;
CREATE INDEX requests_by_key ON requests (key) WHERE key IS NOT NULL;
CREATE INDEX versions_by_request ON versions (request_id);
CREATE INDEX claims_by_entity ON key_claims (entity_id, key, request_id, expiry);
CREATE INDEX requests_by_time ON requests (time);
CREATE INDEX later_requests ON requests (write_id) WHERE write_id <> id;
CREATE INDEX requests_by_step ON requests (step) WHERE step <> '';
CREATE INDEX locations_by_entity ON locations (entity_id);
COMMIT;
