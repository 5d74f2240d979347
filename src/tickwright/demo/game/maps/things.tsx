<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="112" tileheight="146" tilecount="18" columns="0">
 <tile id="0" type="Hero">
  <image source="../art/things/hero.png" width="32" height="32" />
 </tile>
 <tile id="1" type="Gloom">
  <image source="../art/things/gloom.png" width="24" height="16" />
 </tile>
 <tile id="2" type="Lantern">
  <image source="../art/things/lantern.png" width="24" height="48" />
 </tile>
 <tile id="3" type="Mushroom">
  <image source="../art/things/mushroom.png" width="28" height="20" />
 </tile>
 <tile id="4" type="Beacon">
  <image source="../art/things/beacon.png" width="48" height="80" />
 </tile>
 <tile id="5" type="Cottage">
  <image source="../art/things/cottage.png" width="88" height="76" />
 </tile>
 <tile id="6" type="Crate">
  <image source="../art/things/crate.png" width="20" height="20" />
 </tile>
 <tile id="7" type="Gate">
  <image source="../art/things/gate.png" width="52" height="62" />
 </tile>
 <tile id="8" type="Lift">
  <image source="../art/things/lift.png" width="48" height="10" />
 </tile>
 <tile id="9" type="Sign">
  <image source="../art/things/sign.png" width="20" height="22" />
 </tile>
 <tile id="10">
  <image source="../art/things/boulder.png" width="26" height="13" />
 </tile>
 <tile id="11">
  <image source="../art/things/column.png" width="20" height="52" />
 </tile>
 <tile id="12">
  <image source="../art/things/fence.png" width="40" height="15" />
 </tile>
 <tile id="13">
  <image source="../art/things/bush.png" width="44" height="20" />
 </tile>
 <tile id="14">
  <image source="../art/things/oak.png" width="112" height="116" />
 </tile>
 <tile id="15">
  <image source="../art/things/tall-oak.png" width="112" height="146" />
 </tile>
 <tile id="16">
  <image source="../art/things/pine.png" width="60" height="104" />
 </tile>
 <tile id="17">
  <image source="../art/things/small-pine.png" width="60" height="70" />
 </tile>
</tileset>
